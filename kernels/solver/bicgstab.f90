! BiCGSTAB on the GPU, for Fortran. Indices count from 1. bicgstab.h describes the method and the statuses.
module bicgstab
  use, intrinsic :: iso_c_binding
  implicit none (type, external)
  private
  public :: bicgstab_solve, bicgstab_read, bicgstab_outcome
  public :: bicgstab_ok, bicgstab_iteration_limit, bicgstab_breakdown, bicgstab_stagnation
  public :: bicgstab_bad_input, bicgstab_system_error

  enum, bind(c)
    enumerator :: bicgstab_ok = 0, bicgstab_iteration_limit, bicgstab_breakdown, bicgstab_stagnation
    enumerator :: bicgstab_bad_input, bicgstab_system_error
  end enum
  integer(c_int), parameter :: column_major = 1

  type :: bicgstab_outcome
    integer :: status = bicgstab_ok
    character(:), allocatable :: message  ! The name of the status, or what was wrong with the call.
    integer :: iterations = 0, restarts = 0
    real(c_double) :: residual = 0        ! The true one, relative to b.
  end type

  ! outcome = bicgstab_solve(a, b, x, tolerance, max_iterations)
  ! outcome = bicgstab_solve(row_starts, columns, values, b, x, tolerance, max_iterations)
  interface bicgstab_solve
    module procedure dense_f64, dense_f32, csr_f64, csr_f32
  end interface

  type, bind(c) :: c_result
    integer(c_int) :: iterations, restarts
    real(c_double) :: residual
  end type

  type, bind(c) :: c_matrix
    integer(c_int) :: row_count, column_count
    type(c_ptr) :: row_starts, columns, values
  end type

  interface
    integer(c_int) function c_csr_f64(n, row_starts, columns, values, b, x, tolerance, most, result) &
        bind(c, name="bicgstab_csr_f64")
      import
      integer(c_int), value :: n, most
      integer(c_int), intent(in) :: row_starts(*), columns(*)
      real(c_double), intent(in) :: values(*), b(*)
      real(c_double), intent(inout) :: x(*)
      real(c_double), value :: tolerance
      type(c_result), intent(out) :: result
    end function

    integer(c_int) function c_csr_f32(n, row_starts, columns, values, b, x, tolerance, most, result) &
        bind(c, name="bicgstab_csr_f32")
      import
      integer(c_int), value :: n, most
      integer(c_int), intent(in) :: row_starts(*), columns(*)
      real(c_float), intent(in) :: values(*), b(*)
      real(c_float), intent(inout) :: x(*)
      real(c_double), value :: tolerance
      type(c_result), intent(out) :: result
    end function

    integer(c_int) function c_dense_f64(n, a, stride, layout, b, x, tolerance, most, result) &
        bind(c, name="bicgstab_dense_f64")
      import
      integer(c_int), value :: n, stride, layout, most
      real(c_double), intent(in) :: a(*), b(*)
      real(c_double), intent(inout) :: x(*)
      real(c_double), value :: tolerance
      type(c_result), intent(out) :: result
    end function

    integer(c_int) function c_dense_f32(n, a, stride, layout, b, x, tolerance, most, result) &
        bind(c, name="bicgstab_dense_f32")
      import
      integer(c_int), value :: n, stride, layout, most
      real(c_float), intent(in) :: a(*), b(*)
      real(c_float), intent(inout) :: x(*)
      real(c_double), value :: tolerance
      type(c_result), intent(out) :: result
    end function

    integer(c_int) function c_read(path, matrix) bind(c, name="bicgstab_read_matrix_market")
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_matrix), intent(out) :: matrix
    end function

    subroutine c_free(matrix) bind(c, name="bicgstab_free_matrix")
      import
      type(c_matrix), intent(inout) :: matrix
    end subroutine

    type(c_ptr) function c_status_name(status) bind(c, name="bicgstab_status_name")
      import
      integer(c_int), value :: status
    end function

    type(c_ptr) function c_last_error() bind(c, name="bicgstab_last_error")
      import
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  type(bicgstab_outcome) function dense_f64(a, b, x, tolerance, max_iterations) result(outcome)
    real(c_double), intent(in) :: a(:, :), b(:), tolerance
    real(c_double), intent(inout) :: x(:)
    integer, intent(in) :: max_iterations
    type(c_result) :: result
    integer(c_int) :: status
    outcome = check_dense(shape(a), size(b), size(x))
    if (outcome%status /= bicgstab_ok) return
    status = c_dense_f64(size(b), a, size(b), column_major, b, x, tolerance, max_iterations, result)
    outcome = outcome_of(status, result)
  end function

  type(bicgstab_outcome) function dense_f32(a, b, x, tolerance, max_iterations) result(outcome)
    real(c_float), intent(in) :: a(:, :), b(:), tolerance
    real(c_float), intent(inout) :: x(:)
    integer, intent(in) :: max_iterations
    type(c_result) :: result
    integer(c_int) :: status
    outcome = check_dense(shape(a), size(b), size(x))
    if (outcome%status /= bicgstab_ok) return
    status = c_dense_f32(size(b), a, size(b), column_major, b, x, real(tolerance, c_double), max_iterations, &
                         result)
    outcome = outcome_of(status, result)
  end function

  type(bicgstab_outcome) function csr_f64(row_starts, columns, values, b, x, tolerance, max_iterations) &
      result(outcome)
    integer(c_int), intent(in) :: row_starts(:), columns(:), max_iterations
    real(c_double), intent(in) :: values(:), b(:), tolerance
    real(c_double), intent(inout) :: x(:)
    type(c_result) :: result
    integer(c_int) :: status
    outcome = check_csr(row_starts, min(size(columns), size(values)), size(b), size(x))
    if (outcome%status /= bicgstab_ok) return
    status = c_csr_f64(size(b), row_starts, columns, values, b, x, tolerance, max_iterations, result)
    outcome = outcome_of(status, result)
  end function

  type(bicgstab_outcome) function csr_f32(row_starts, columns, values, b, x, tolerance, max_iterations) &
      result(outcome)
    integer(c_int), intent(in) :: row_starts(:), columns(:), max_iterations
    real(c_float), intent(in) :: values(:), b(:), tolerance
    real(c_float), intent(inout) :: x(:)
    type(c_result) :: result
    integer(c_int) :: status
    outcome = check_csr(row_starts, min(size(columns), size(values)), size(b), size(x))
    if (outcome%status /= bicgstab_ok) return
    status = c_csr_f32(size(b), row_starts, columns, values, b, x, real(tolerance, c_double), max_iterations, &
                       result)
    outcome = outcome_of(status, result)
  end function

  ! Reads a Matrix Market file into CSR arrays. They stay unallocated if that fails.
  type(bicgstab_outcome) function bicgstab_read(path, row_starts, columns, values, column_count) result(outcome)
    character(*), intent(in) :: path
    integer(c_int), allocatable, intent(out) :: row_starts(:), columns(:)
    real(c_double), allocatable, intent(out) :: values(:)
    integer, intent(out), optional :: column_count
    type(c_matrix) :: matrix
    integer(c_int), pointer :: indices(:)
    real(c_double), pointer :: numbers(:)
    outcome%status = c_read(trim(path)//c_null_char, matrix)
    outcome%message = text_at(c_last_error())
    if (present(column_count)) column_count = matrix%column_count
    if (outcome%status /= bicgstab_ok) return
    call c_f_pointer(matrix%row_starts, indices, [matrix%row_count + 1])
    row_starts = indices + 1
    call c_f_pointer(matrix%columns, indices, [row_starts(size(row_starts)) - 1])
    columns = indices + 1
    call c_f_pointer(matrix%values, numbers, shape(columns))
    values = numbers
    call c_free(matrix)
  end function

  ! C cannot see the sizes of the arrays, so they are checked here.
  type(bicgstab_outcome) function check_dense(a_shape, b_size, x_size) result(outcome)
    integer, intent(in) :: a_shape(2), b_size, x_size
    if (any([a_shape, x_size] /= b_size)) &
      outcome = bicgstab_outcome(bicgstab_bad_input, "a is not square, or b or x has another size")
  end function

  type(bicgstab_outcome) function check_csr(row_starts, entries, b_size, x_size) result(outcome)
    integer(c_int), intent(in) :: row_starts(:)
    integer, intent(in) :: entries, b_size, x_size
    if (any([size(row_starts) - 1, x_size] /= b_size)) then
      outcome = bicgstab_outcome(bicgstab_bad_input, "b and x must have one element fewer than row_starts")
    else if (row_starts(b_size + 1) - row_starts(1) > entries) then
      outcome = bicgstab_outcome(bicgstab_bad_input, "columns or values is shorter than row_starts says")
    end if
  end function

  type(bicgstab_outcome) function outcome_of(status, result) result(outcome)
    integer(c_int), intent(in) :: status
    type(c_result), intent(in) :: result
    outcome = bicgstab_outcome(status, "", result%iterations, result%restarts, result%residual)
    outcome%message = text_at(c_last_error())
    if (status < bicgstab_bad_input) outcome%message = text_at(c_status_name(status))
  end function

  function text_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(address, letters, [strlen(address)])
    text = transfer(letters, repeat(" ", size(letters)))
  end function

end module
