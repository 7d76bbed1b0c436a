! bicgstab_fortran_example [MATRIX.mtx]: solves a system, with b all ones, to a relative residual of 1e-10.
!
! Without a file it takes the convection-diffusion system of csr.h, with 10,000 unknowns.
program example
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  use bicgstab
  implicit none (type, external)

  real(real64), parameter :: tolerance = 1e-10_real64
  integer, allocatable :: row_starts(:), columns(:)
  real(real64), allocatable :: values(:), b(:), x(:)
  type(bicgstab_outcome) :: outcome
  character(4096) :: path
  integer :: n, column_count

  if (command_argument_count() == 0) then
    call make_convection_diffusion(100)
  else
    call get_command_argument(1, path)
    outcome = bicgstab_read(path, row_starts, columns, values, column_count)
    if (outcome%status /= bicgstab_ok) call fail(outcome%message)
    if (column_count /= size(row_starts) - 1) call fail(trim(path)//": the matrix is not square")
  end if

  n = size(row_starts) - 1
  allocate (b(n), source=1.0_real64)
  allocate (x(n), source=0.0_real64)
  outcome = bicgstab_solve(row_starts, columns, values, b, x, tolerance, max_iterations=10000)
  if (outcome%status >= bicgstab_bad_input) call fail(outcome%message)

  print '(i0, 3a, i0, a, es8.2, a, es8.2, a)', n, " unknowns: ", outcome%message, " after ", &
    outcome%iterations, " iterations, residual ", outcome%residual, " (on the host ", residual(), ")"
  if (outcome%status /= bicgstab_ok) stop 1, quiet=.true.
  if (residual() > 1.01_real64*tolerance) stop 1, quiet=.true.

contains

  subroutine make_convection_diffusion(side)
    integer, intent(in) :: side
    real(real64) :: along_x, along_y
    logical :: inside(5)
    integer :: row, i, j, first, last
    along_x = 20.0_real64/(side + 1)/2
    along_y = 10.0_real64/(side + 1)/2
    allocate (row_starts(side**2 + 1), columns(5*side**2), values(5*side**2))
    row_starts(1) = 1
    do row = 1, side**2
      i = mod(row - 1, side) + 1
      j = (row - 1)/side + 1
      inside = [j > 1, i > 1, .true., i < side, j < side]
      first = row_starts(row)
      last = first + count(inside) - 1
      columns(first:last) = pack(row + [-side, -1, 0, 1, side], inside)
      values(first:last) = pack([-1 - along_y, -1 - along_x, 4.0_real64, -1 + along_x, -1 + along_y], inside)
      row_starts(row + 1) = last + 1
    end do
  end subroutine

  real(real64) function residual()
    real(real64), allocatable :: r(:)
    integer :: row, first, last
    allocate (r(n))
    do row = 1, n
      first = row_starts(row)
      last = row_starts(row + 1) - 1
      r(row) = b(row) - dot_product(values(first:last), x(columns(first:last)))
    end do
    residual = norm2(r)/norm2(b)
  end function

  subroutine fail(message)
    character(*), intent(in) :: message
    write (error_unit, '(a)') message
    stop 2, quiet=.true.
  end subroutine

end program
