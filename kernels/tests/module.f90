! Each entry point of the Fortran module, on a system that is not symmetric. Takes the path of small.mtx.
program test_module
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use bicgstab
  implicit none (type, external)

  real(real64), parameter :: a(3, 3) = reshape([4, -2, 0, -1, 5, -2, 0, -1, 6], [3, 3]), want(3) = [1, 2, 3]
  real(real64) :: b(3), x(3)
  real(real32) :: x32(3)
  integer, allocatable :: row_starts(:), columns(:)
  real(real64), allocatable :: values(:)
  type(bicgstab_outcome) :: outcome
  character(4096) :: path

  b = matmul(a, want)
  x = 0
  outcome = bicgstab_solve(a, b, x, 1e-12_real64, 20)
  call expect(outcome%message == "converged" .and. maxval(abs(x - want)) < 1e-10, "dense, double")
  x32 = 0
  outcome = bicgstab_solve(real(a), real(b), x32, 1e-6, 20)
  call expect(outcome%status == bicgstab_ok .and. maxval(abs(x32 - want)) < 1e-4, "dense, float")

  call get_command_argument(1, path)
  outcome = bicgstab_read(path, row_starts, columns, values)
  call expect(outcome%status == bicgstab_ok, "reading")
  x32 = 0
  outcome = bicgstab_solve(row_starts, columns, real(values), real(b), x32, 1e-6, 20)
  call expect(outcome%iterations > 0 .and. maxval(abs(x32 - want)) < 1e-4, "CSR, float")

  outcome = bicgstab_solve(a, b(1:2), x, 1e-12_real64, 20)
  call expect(outcome%status == bicgstab_bad_input, "a short b")
  outcome = bicgstab_solve(row_starts, columns(1:3), values, b, x, 1e-12_real64, 20)
  call expect(outcome%status == bicgstab_bad_input, "short columns")
  outcome = bicgstab_solve(row_starts, columns - 1, values, b, x, 1e-12_real64, 20)
  call expect(outcome%message == "columns[0] is 0, outside 1 to 3", "a wrong column")
  outcome = bicgstab_read("/no/such.mtx", row_starts, columns, values)
  call expect(outcome%message == "/no/such.mtx: No such file or directory", "a missing file")

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what//": "//outcome%message
  end subroutine

end program
