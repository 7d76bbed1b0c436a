// cublasLtMatmul and cublasLtMatrixTransform.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "api/blas/gemm.h"
#include "api/blas/lt_problem.h"
#include "runtime/context/memory.h"

namespace warpsan::api::blas {
namespace {

// The approximation by tanh, as cuBLASLt's manual defines it.
constexpr double gelu_scale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi, gelu_cubic = 0.044715;

double gelu(double x) { return x / 2 * (1 + std::tanh(gelu_scale * (x + gelu_cubic * x * x * x))); }

double gelu_slope(double x) {
  const double t = std::tanh(gelu_scale * (x + gelu_cubic * x * x * x));
  return (1 + t + x * (1 - t * t) * gelu_scale * (1 + 3 * gelu_cubic * x * x)) / 2;
}

Scalar scalar_at(const void* pointer, Type type, bool is_on_device) {
  require(pointer != nullptr, "the pointer to a scalar is null");
  return is_on_device ? Scalar{pointer}
                      : host_scalar(pointer, size_of(type),
                                    "the descriptor's pointer mode says that it is on the host");
}

struct Call {
  Problem problem;
  Scalar alpha, beta;
  const void *a, *b, *c;
  void* d;

  [[nodiscard]] bool is_plain() const {
    const Matmul& how = problem.how;
    return !problem.has_epilogue() && !is_fp8(problem.a.type) &&
           how.pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE;
  }
};

// With nothing after the product, BLAS works in D itself.
Matrix multiply_in_place(Operands& use, const Call& call, int index) {
  const Problem& p = call.problem;
  const Number alpha = value_of(use, p.scalars, call.alpha), beta = value_of(use, p.scalars, call.beta);
  const Matrix a = alpha != 0.0 ? p.a.touched(use, call.a, index, reads) : Matrix{};
  const Matrix b = alpha != 0.0 ? p.b.touched(use, call.b, index, reads) : Matrix{};
  const Matrix c = beta != 0.0 ? p.c.touched(use, call.c, index, reads) : Matrix{};
  const Matrix d = p.d.touched(use, call.d, index, writes);
  if (c.first != d.first) copy(c, d);
  // Stored by rows, D is the product of the transposes, from right to left.
  const auto op_of = [&](const LaidOut& input, Op op) {
    return input.by_rows == p.d.by_rows ? op : op == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
  };
  if (p.d.by_rows) {
    multiply(alpha, op_of(p.b, p.op_b), b, op_of(p.a, p.op_a), a, beta, d);
  } else {
    multiply(alpha, op_of(p.a, p.op_a), a, op_of(p.b, p.op_b), b, beta, d);
  }
  return d;
}

// One member of a batch, taken through the steps that lt_problem.h lists. X is in doubles, by columns.
class Epilogue {
 public:
  Epilogue(Operands& use, const Call& call, int index)
      : use_(use), call_(call), p_(call.problem), how_(p_.how), index_(index), x_(type_D, p_.m, p_.n) {}

  // The arguments grow to the largest magnitudes before scaling.
  Matrix run(double& d_largest, double& aux_largest) {
    add_product();
    add_c();
    if (p_.has(Problem::add_bias)) {
      const std::vector<double> bias = read(bias_address(), p_.bias_type(), p_.m, "the bias");
      for_each([&](double& x, int i, int) { x += bias[i]; });
    }
    if (p_.has(Problem::uses_aux) && p_.has(Problem::uses_mask)) use_mask();
    if (p_.has(Problem::uses_aux) && !p_.has(Problem::uses_mask)) use_aux(aux_largest);
    if (p_.has(Problem::relu)) for_each([](double& x, int, int) { x = x < 0 ? 0 : x; });
    if (p_.has(Problem::gelu)) for_each([](double& x, int, int) { x = gelu(x); });
    if (p_.has(Problem::sum_rows)) store_row_sums(*x_);
    const Matrix d = p_.d.touched(use_, call_.d, index_, writes);
    store_scaled(d, p_.d.by_rows, how_.d_scale, d_largest);
    return d;
  }

 private:
  template <class Visit>
  void for_each(Visit visit) {
    auto* x = static_cast<double*>(x_->first);
    for (int j = 0; j < p_.n; ++j)
      for (int i = 0; i < p_.m; ++i) visit(*x++, i, j);
  }

  std::vector<double> read(const void* first, Type type, int count, const char* name) {
    std::vector<double> values(count);
    convert(type, touch(use_, first, type, vector(count), reads, name).first, type_D, values.data(), count);
    return values;
  }

  // One for each of `count` rows or columns. A null pointer stands for 1.
  std::vector<double> scales(const void* first, int count = 1, int mode = 0) {
    if (first != nullptr && mode != 0) return read(first, type_S, count, "a vector of scales");
    return std::vector<double>(count, first ? read(first, type_S, 1, "a scale")[0] : 1);
  }

  // alpha or beta, for each row.
  std::vector<double> factors(const Scalar& scalar, bool is_vector, long long batch_stride,
                              const char* name) {
    if (!is_vector || !scalar.on_device)
      return std::vector<double>(p_.m, value_of(use_, p_.scalars, scalar).real());
    return read(Batch{scalar.on_device, batch_stride}.at(use_, p_.scalars, index_), p_.scalars, p_.m, name);
  }

  static bool are_zero(const std::vector<double>& factors) {
    return std::ranges::all_of(factors, [](double factor) { return factor == 0; });
  }

  const void* bias_address() {
    return Batch{how_.bias, how_.bias_batch_stride}.at(use_, p_.bias_type(), index_);
  }

  void add_product() {
    const std::vector<double> alpha = factors(call_.alpha, how_.pointer_mode > CUBLASLT_POINTER_MODE_DEVICE,
                                              how_.alpha_batch_stride, "alpha");
    if (are_zero(alpha) && !p_.has(Problem::sum_a) && !p_.has(Problem::sum_b)) return;
    const Matrix a = p_.a.touched(use_, call_.a, index_, reads),
                 b = p_.b.touched(use_, call_.b, index_, reads);
    const Op op_a = p_.a.stored(p_.op_a), op_b = p_.b.stored(p_.op_b);
    const Scratch product(working_type(p_.scalars), p_.m, p_.n);
    multiply(1, op_a, a, op_b, b, 0, *product);
    copy(*product, *x_);
    const std::vector<double> of_a = scales(how_.a_scale, p_.m, how_.a_scale_mode),
                              of_b = scales(how_.b_scale, p_.n, how_.b_scale_mode);
    for_each([&](double& x, int i, int j) { x *= alpha[i] * of_a[i] * of_b[j]; });
    // The checks of the Problem have made these the orders in which they are stored.
    if (p_.has(Problem::sum_a)) store_row_sums(a);
    if (p_.has(Problem::sum_b)) store_row_sums(b);
  }

  void add_c() {
    const std::vector<double> beta =
        factors(call_.beta, how_.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR, 0, "beta");
    if (are_zero(beta)) return;
    const Matrix c = p_.c.touched(use_, call_.c, index_, reads);
    const double scale = scales(how_.c_scale)[0];
    for_each([&, op = p_.c.stored(CUBLAS_OP_N)](double& x, int i, int j) {
      x += beta[i] * scale * c.at(op, i, j).real();
    });
  }

  // A bit for each element, from the lowest of each byte. It is set for zero too.
  void use_mask() {
    const bool is_backward = p_.has(Problem::is_backward);
    const Shape shape{(p_.m + 7) / 8, p_.n, static_cast<std::size_t>(how_.aux_stride / 8)};
    auto* mask = static_cast<std::uint8_t*>(how_.aux) + index_ * how_.aux_batch_stride / 8;
    use_.touch(mask, 1, shape, is_backward ? reads : writes, "ReLU's mask");
    for_each([&](double& x, int i, int j) {
      std::uint8_t& bits = mask[j * shape.stride + i / 8];
      if (is_backward) {
        if ((bits >> i % 8 & 1) == 0) x = 0;
      } else {
        bits = (i % 8 == 0 ? 0 : bits) | (x >= 0) << i % 8;
      }
    });
  }

  void use_aux(double& largest) {
    const bool is_backward = p_.has(Problem::is_backward);
    const Matrix aux =
        touch(use_, Batch{how_.aux, how_.aux_batch_stride}.at(use_, p_.aux_type(), index_), p_.aux_type(),
              {p_.m, p_.n, static_cast<std::size_t>(how_.aux_stride)}, is_backward ? reads : writes, "aux");
    if (!is_backward) return store_scaled(aux, false, how_.aux_scale, largest);
    const double scale = scales(how_.aux_scale)[0];
    for_each([&](double& x, int i, int j) { x *= gelu_slope(scale * aux.at(i, j).real()); });
  }

  void store_row_sums(const Matrix& terms) {
    std::vector<double> sums(terms.shape.rows);
    for (int j = 0; j < terms.shape.columns; ++j)
      for (int i = 0; i < terms.shape.rows; ++i) sums[i] += terms.at(i, j).real();
    const Matrix gradient =
        touch(use_, bias_address(), p_.bias_type(), vector(terms.shape.rows), writes, "the bias gradient");
    convert(type_D, sums.data(), gradient.type, gradient.first, sums.size());
  }

  void store_scaled(const Matrix& to, bool by_rows, const void* scale_pointer, double& largest) {
    const double scale = scales(scale_pointer)[0];
    for_each([&](double& x, int i, int j) {
      largest = std::max(largest, std::abs(x));
      to.set(by_rows ? j : i, by_rows ? i : j, scale * x);
    });
  }

  Operands& use_;
  const Call& call_;
  const Problem& p_;
  const Matmul& how_;
  int index_;
  Scratch x_;
};

void run(Operands& use, const Call& call) {
  const Problem& p = call.problem;
  double d_largest = 0, aux_largest = 0;
  std::vector<Matrix> outputs;
  outputs.reserve(p.d.batch_count);
  for (int i = 0; i < p.d.batch_count; ++i)
    outputs.push_back(call.is_plain() ? multiply_in_place(use, call, i)
                                      : Epilogue(use, call, i).run(d_largest, aux_largest));
  report_overlap(use, outputs, "D");
  if (p.how.d_largest)
    touch(use, p.how.d_largest, type_S, vector(1), writes, "the amax of D").set(0, 0, d_largest);
  if (p.how.aux_largest && p.has(Problem::uses_aux) && p.has(Problem::gelu))
    touch(use, p.how.aux_largest, type_S, vector(1), writes, "the amax of aux").set(0, 0, aux_largest);
}

void check_pointers(const Problem& p, const void* c, const void* d) {
  require(c != d || (p.c.type == p.d.type && p.c.shape.stride == p.d.shape.stride),
          "C is D, and their layouts differ");
  require(!p.has(Problem::uses_bias) || p.how.bias != nullptr, "the epilogue needs a bias pointer");
  require(p.has(Problem::uses_bias) || !p.has_epilogue() || p.how.bias == nullptr,
          "a bias pointer is set, and the epilogue takes none");
  if (!p.has(Problem::uses_aux)) return;
  require(p.how.aux != nullptr, cudaErrorNotSupported, "the epilogue needs an aux pointer");
  require(p.how.aux_stride % 8 == 0 && p.how.aux_batch_stride % 8 == 0,
          "the strides of aux must be multiples of 8");
}

void matmul(const Handle&, cublasLtMatmulDesc_t description, const void* alpha, const void* a,
            cublasLtMatrixLayout_t of_a, const void* b, cublasLtMatrixLayout_t of_b, const void* beta,
            const void* c, cublasLtMatrixLayout_t of_c, void* d, cublasLtMatrixLayout_t of_d,
            const cublasLtMatmulAlgo_t*, void* workspace, std::size_t workspace_size, cudaStream_t stream) {
  const Problem p(description, of_a, of_b, of_c, of_d);
  check_pointers(p, c, d);
  // It needs no workspace, so that is only checked.
  require(workspace_size == 0 || locate(workspace, workspace_size, "the workspace") != nullptr,
          "the workspace is ordinary host memory");
  const int mode = p.how.pointer_mode;
  const bool is_beta_on_device =
      mode == CUBLASLT_POINTER_MODE_DEVICE || mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR;
  const Call call{p,
                  scalar_at(alpha, p.scalars, mode != CUBLASLT_POINTER_MODE_HOST),
                  mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO
                      ? Scalar{}
                      : scalar_at(beta, p.scalars, is_beta_on_device),
                  a,
                  b,
                  c,
                  d};
  if (p.m == 0 || p.n == 0) return;
  require_blas();
  queue(stream, [call](Operands& use) { run(use, call); });
}

// C = alpha op(A) + beta op(B), in any types and orders. A matrix whose factor is zero may be left out.
void transform(const Handle&, cublasLtMatrixTransformDesc_t description, const void* alpha, const void* a,
               cublasLtMatrixLayout_t of_a, const void* beta, const void* b, cublasLtMatrixLayout_t of_b,
               void* c, cublasLtMatrixLayout_t of_c, cudaStream_t stream) {
  struct Term {
    Scalar factor;
    const void* first;
    LaidOut layout;
    Op op;
  };
  const auto how = contents_of<Transform>(description);
  const auto scalars = static_cast<Type>(how.scale_type);
  require_enumerator(how.pointer_mode, CUBLASLT_POINTER_MODE_DEVICE, "pointer mode of a transform");
  size_of(scalars);
  const LaidOut output(contents_of<Layout>(of_c), "C");
  std::vector<Term> terms;
  const auto add = [&](const void* factor, const void* first, cublasLtMatrixLayout_t layout, int op,
                       const char* name) {
    if (first == nullptr && layout == nullptr) return;
    require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
    const Term term{scalar_at(factor, scalars, how.pointer_mode != CUBLASLT_POINTER_MODE_HOST),
                    first,
                    {contents_of<Layout>(layout), name},
                    static_cast<Op>(op)};
    require(term.layout.size(term.op) == output.size() && term.layout.batch_count == output.batch_count,
            "the sizes of op({}) and C differ", name);
    terms.push_back(term);
  };
  add(alpha, a, of_a, how.op_a, "A");
  add(beta, b, of_b, how.op_b, "B");
  queue(stream, [=](Operands& use) {
    for (int index = 0; index < output.batch_count; ++index) {
      const Scratch sum(type_Z, output.shape.rows, output.shape.columns);
      for (const Term& term : terms) {
        const Number factor = value_of(use, scalars, term.factor);
        if (factor == 0.0) continue;
        const Matrix from = term.layout.touched(use, term.first, index, reads);
        const bool flips = (term.layout.stored(term.op) != CUBLAS_OP_N) != output.by_rows;
        for (int j = 0; j < sum->shape.columns; ++j) {
          for (int i = 0; i < sum->shape.rows; ++i) {
            const Number value = flips ? from.at(j, i) : from.at(i, j);
            sum->set(i, j, sum->at(i, j) + factor * (term.op == CUBLAS_OP_C ? conj(value) : value));
          }
        }
      }
      copy(*sum, output.touched(use, c, index, writes));
    }
  });
}

}  // namespace
}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

// clang-format off
WARPSAN_EXPORT(cublasLtMatmul, "cublasLtMatmul", 16, matmul)
WARPSAN_EXPORT(cublasLtMatrixTransform, "cublasLtMatrixTransform", 11, transform)
// clang-format on
