// cuBLASLt: each epilogue, the element types, orders, batches and scales, and the statuses of bad calls.
// expect: clean
// may-warn: api-error
// flags: -lcublasLt
// seeds: 1
#include <cublasLt.h>
#include <cuda_fp8.h>

#include <cstdio>
#include <vector>

constexpr int m = 32, n = 16, k = 48, room = 4096;
constexpr cudaDataType f32 = CUDA_R_32F, f16 = CUDA_R_16F, bf16 = CUDA_R_16BF, e4m3 = CUDA_R_8F_E4M3;
cublasLtHandle_t handle;
void* workspace;

template <class Visit>
void with_type(cudaDataType type, Visit visit) {
  if (type == f32) visit(float());
  if (type == f16) visit(__half());
  if (type == bf16) visit(__nv_bfloat16());
  if (type == e4m3) visit(__nv_fp8_e4m3());
  if (type == CUDA_R_8F_E5M2) visit(__nv_fp8_e5m2());
  if (type == CUDA_R_64F) visit(double());
  if (type == CUDA_R_8I) visit(int8_t());
  if (type == CUDA_R_32I) visit(int());
}

template <class T>
T* upload(const std::vector<T>& values) {
  T* data;
  cudaMalloc(&data, values.size() * sizeof(T));
  cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return data;
}

// Small multiples of a half, so that the sums are exact in any order.
void* filled(cudaDataType type, unsigned seed) {
  void* data = nullptr;
  with_type(type, [&](auto zero) {
    std::vector<decltype(zero)> values(room);
    const float unit = type == CUDA_R_8I || type == CUDA_R_32I ? 1 : 0.5f;
    for (auto& value : values) value = decltype(zero)((int((seed = seed * 69069 + 1) >> 16) % 5 - 2) * unit);
    data = upload(values);
  });
  return data;
}

// A mean that depends on the place of every element.
void show(const char* name, cudaDataType type, const void* data, int count, int digits) {
  with_type(type, [&](auto zero) {
    std::vector<decltype(zero)> values(count);
    cudaMemcpy(values.data(), data, count * sizeof zero, cudaMemcpyDeviceToHost);
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += float(values[i]) * (1 + i % 7);
    printf(" %s %.*f", name, digits, sum / count);
  });
}

struct Product {
  Product(cudaDataType in, cudaDataType out, cublasComputeType_t compute = CUBLAS_COMPUTE_32F,
          cudaDataType scale = f32, cudaDataType of_c = cudaDataType(-1))
      : out(out), scale(scale) {
    if (of_c == cudaDataType(-1)) of_c = out;
    cublasLtMatmulDescCreate(&description, compute, scale);
    set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    cublasLtMatrixLayoutCreate(&layouts[0], in, k, m, k);
    cublasLtMatrixLayoutCreate(&layouts[1], in, k, n, k);
    cublasLtMatrixLayoutCreate(&layouts[2], of_c, m, n, m);
    cublasLtMatrixLayoutCreate(&layouts[3], out, m, n, m);
    a = filled(in, 1), b = filled(in, 2), c = filled(of_c, 3), d = filled(out, 4);
    with_type(scale, [&](auto zero) {
      *reinterpret_cast<decltype(zero)*>(&factors[0]) = decltype(zero)(2.f);
      *reinterpret_cast<decltype(zero)*>(&factors[1]) = decltype(zero)(-1.f);
    });
  }
  template <class T>
  Product& set(cublasLtMatmulDescAttributes_t attribute, T value) {
    if (int status = cublasLtMatmulDescSetAttribute(description, attribute, &value, sizeof value))
      printf("[set %d: %d] ", attribute, status);
    return *this;
  }
  template <class T>
  Product& lay(int matrix, cublasLtMatrixLayoutAttribute_t attribute, T value) {
    if (int status = cublasLtMatrixLayoutSetAttribute(layouts[matrix], attribute, &value, sizeof value))
      printf("[layout %d: %d] ", attribute, status);
    return *this;
  }
  Product& by_rows(int matrix, int64_t ld) {
    return lay(matrix, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW)
        .lay(matrix, CUBLASLT_MATRIX_LAYOUT_LD, ld);
  }
  // From A transposed and B as it is, to the opposite.
  Product& flip(int matrix) {
    set(matrix == 0 ? CUBLASLT_MATMUL_DESC_TRANSA : CUBLASLT_MATMUL_DESC_TRANSB,
        matrix == 0 ? CUBLAS_OP_N : CUBLAS_OP_T);
    lay(matrix, CUBLASLT_MATRIX_LAYOUT_ROWS, uint64_t(matrix == 0 ? m : n));
    return lay(matrix, CUBLASLT_MATRIX_LAYOUT_COLS, uint64_t{k});
  }
  Product& batched() {
    for (int i = 0; i < 4; ++i)
      lay(i, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2)
          .lay(i, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t{2048});
    return *this;
  }
  Product& with(cublasLtEpilogue_t epilogue, void* bias, void* aux, int64_t ld) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue).set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
    return set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux).set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, ld);
  }
  void run(const char* name, int digits = 4, const char* end = "\n") {
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulPreferenceInit(&preference);
    const size_t size = 1 << 22;
    cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &size,
                                         sizeof size);
    cublasLtMatmulHeuristicResult_t best;
    int found = 0;
    const int search = cublasLtMatmulAlgoGetHeuristic(handle, description, layouts[0], layouts[1], layouts[2],
                                                      layouts[3], &preference, 1, &best, &found);
    const int status =
        cublasLtMatmul(handle, description, alpha, a, layouts[0], b, layouts[1], beta, c, layouts[2], d,
                       layouts[3], found ? &best.algo : nullptr, workspace, size, 0);
    printf("%s: %d %d %d", name, search, found, status);
    if (status == 0) show("D", out, d, room, digits);
    printf("%s", end);
  }

  cudaDataType out, scale;
  cublasLtMatmulDesc_t description;
  cublasLtMatrixLayout_t layouts[4];
  double factors[2];
  void *alpha = &factors[0], *beta = &factors[1], *a, *b, *c, *d;
};

void types_and_layouts() {
  Product(f32, f32).run("float");
  Product(f16, f32).run("half to float");
  Product(bf16, bf16).run("bfloat16");
  Product(f16, f16, CUBLAS_COMPUTE_16F, f16).run("half");
  Product(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, CUDA_R_64F).run("double");
  Product(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, CUDA_R_32I).run("int8 to int");
  Product(CUDA_R_8I, CUDA_R_8I, CUBLAS_COMPUTE_32I, f32).run("int8");
  Product(f32, f32).by_rows(0, m).run("A by rows");
  Product(f32, f32).by_rows(0, m).by_rows(1, n).by_rows(2, n).by_rows(3, n).run("all by rows");
  Product(f16, f16).batched().run("batch");
  Product pointers(f32, f32);
  pointers.alpha = filled(f32, 5), pointers.beta = filled(f32, 6);
  pointers.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE).run("scalars on the device");
}

// Each gets a bias, which those that take none refuse.
void epilogues(cudaDataType type) {
  for (int epilogue : {2, 4, 130, 134, 136, 152, 32, 160, 164, 192, 208, 256, 512}) {
    void *bias = filled(type, 7), *aux = filled(type, 8);
    const bool is_smooth = (epilogue & 96) != 0;
    Product product(type, type);
    if (epilogue >= 256) product.flip(0).flip(1);
    printf("%d in ", epilogue);
    product.with(cublasLtEpilogue_t(epilogue), bias, aux, 128)
        .run(type == f32 ? "float" : "half", is_smooth ? 2 : 4, "");
    show("bias", type, bias, 64, is_smooth ? 1 : 4);
    if (is_smooth) show("aux", type, aux, room, 4);
    if (!is_smooth) show("mask", CUDA_R_8I, aux, 512, 4);
    puts("");
  }
}

void narrow_floats() {
  float* scales = upload<float>({0.5f, 0, 0, 0, 4, 0, 0, 0, 3, 0, 0, 0, 16, 0, 0, 0, 1000});
  for (cudaDataType out : {f32, bf16, e4m3}) {
    Product product(e4m3, out, CUBLAS_COMPUTE_32F, f32, out == e4m3 ? bf16 : out);
    product.set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scales)
        .set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, scales + 4);
    if (out == e4m3)
      product.set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, scales + 12)
          .set(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, scales + 16);
    product.with(CUBLASLT_EPILOGUE_RELU_BIAS, filled(bf16, 7), nullptr, 0).run("e4m3");
  }
  show("largest", f32, scales + 16, 1, 2);
  puts("");
  Product outer(e4m3, bf16);
  outer.set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, filled(f32, 9))
      .set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, filled(f32, 10));
  outer.set(CUBLASLT_MATMUL_DESC_A_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
  outer.set(CUBLASLT_MATMUL_DESC_B_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F)
      .run("a scale for each row and column");
  Product(CUDA_R_8F_E5M2, bf16).run("e5m2 by e5m2");
  Product(e4m3, bf16).lay(0, CUBLASLT_MATRIX_LAYOUT_TYPE, CUDA_R_8F_E5M2).run("e5m2 by e4m3");
  Product(e4m3, bf16).flip(0).run("e4m3, not transposed");
  Product(e4m3, bf16).lay(0, CUBLASLT_MATRIX_LAYOUT_LD, int64_t{k + 4}).run("e4m3, odd stride");
  Product(f16, f16).set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scales).run("a scale for half");
}

void bad_calls() {
  void *bias = filled(f32, 7), *aux = filled(f32, 8);
  Product(f32, f16).run("float to half");
  Product(f32, f32, CUBLAS_COMPUTE_32F, CUDA_R_64F).run("wrong scale type");
  Product(f32, f32).lay(0, CUBLASLT_MATRIX_LAYOUT_LD, int64_t{k - 4}).run("short stride");
  Product(f32, f32).lay(1, CUBLASLT_MATRIX_LAYOUT_ROWS, uint64_t{k - 4}).run("sizes differ");
  Product(f32, f32).batched().lay(1, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 3).run("batches differ");
  Product(f32, f32).batched().lay(1, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 1).run("one B for a batch");
  Product(f32, f32).set(CUBLASLT_MATMUL_DESC_TRANSC, CUBLAS_OP_T).run("C transposed");
  Product(f32, f32).set(CUBLASLT_MATMUL_DESC_EPILOGUE, int64_t{2}).run("wrong size");
  Product(f32, f32).with(CUBLASLT_EPILOGUE_GELU_AUX, bias, aux, m - 8).run("short aux");
  Product(f32, f32).with(CUBLASLT_EPILOGUE_RELU_AUX, bias, aux, m).run("short mask");
  Product(f32, f32)
      .by_rows(2, n)
      .by_rows(3, n)
      .with(CUBLASLT_EPILOGUE_BIAS, bias, aux, 0)
      .run("bias by rows");
}

int main() {
  cublasLtCreate(&handle);
  cudaMalloc(&workspace, 1 << 22);
  types_and_layouts();
  epilogues(f32);
  epilogues(f16);
  narrow_floats();
  bad_calls();
  return cublasLtDestroy(handle);
}
