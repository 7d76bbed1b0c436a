/* The functions of cuSPARSE that warpsan does not model, as WARPSAN_UNSUPPORTED(name, parameters). */
/* clang-format off */
WARPSAN_UNSUPPORTED(LoggerSetCallback, cusparseLoggerCallback_t)
WARPSAN_UNSUPPORTED(LoggerSetFile, FILE*)
WARPSAN_UNSUPPORTED(LoggerOpenFile, const char*)
WARPSAN_UNSUPPORTED(LoggerSetLevel, int)
WARPSAN_UNSUPPORTED(LoggerSetMask, int)
WARPSAN_UNSUPPORTED(LoggerForceDisable, void)
WARPSAN_UNSUPPORTED(CreateCsric02Info, csric02Info_t*)
WARPSAN_UNSUPPORTED(DestroyCsric02Info, csric02Info_t)
WARPSAN_UNSUPPORTED(CreateBsric02Info, bsric02Info_t*)
WARPSAN_UNSUPPORTED(DestroyBsric02Info, bsric02Info_t)
WARPSAN_UNSUPPORTED(CreateBsrilu02Info, bsrilu02Info_t*)
WARPSAN_UNSUPPORTED(DestroyBsrilu02Info, bsrilu02Info_t)
WARPSAN_UNSUPPORTED(CreateBsrsv2Info, bsrsv2Info_t*)
WARPSAN_UNSUPPORTED(DestroyBsrsv2Info, bsrsv2Info_t)
WARPSAN_UNSUPPORTED(CreateBsrsm2Info, bsrsm2Info_t*)
WARPSAN_UNSUPPORTED(DestroyBsrsm2Info, bsrsm2Info_t)
WARPSAN_UNSUPPORTED(Xbsrsv2_zeroPivot, cusparseHandle_t, bsrsv2Info_t, int*)
WARPSAN_UNSUPPORTED(Xbsrsm2_zeroPivot, cusparseHandle_t, bsrsm2Info_t, int*)
WARPSAN_UNSUPPORTED(Xbsrilu02_zeroPivot, cusparseHandle_t, bsrilu02Info_t, int*)
WARPSAN_UNSUPPORTED(Xcsric02_zeroPivot, cusparseHandle_t, csric02Info_t, int*)
WARPSAN_UNSUPPORTED(Xbsric02_zeroPivot, cusparseHandle_t, bsric02Info_t, int*)
WARPSAN_UNSUPPORTED(Xcsrgeam2Nnz, cusparseHandle_t, int, int, cusparseMatDescr_t, int, const int*, const int*,
    cusparseMatDescr_t, int, const int*, const int*, cusparseMatDescr_t, int*, int*, void*)
WARPSAN_UNSUPPORTED(Xcsr2bsrNnz, cusparseHandle_t, cusparseDirection_t, int, int, cusparseMatDescr_t, const
    int*, const int*, int, cusparseMatDescr_t, int*, int*)
WARPSAN_UNSUPPORTED(CreateIdentityPermutation, cusparseHandle_t, int, int*)
WARPSAN_UNSUPPORTED(Xcoosort_bufferSizeExt, cusparseHandle_t, int, int, int, const int*, const int*, size_t*)
WARPSAN_UNSUPPORTED(XcoosortByRow, cusparseHandle_t, int, int, int, int*, int*, int*, void*)
WARPSAN_UNSUPPORTED(XcoosortByColumn, cusparseHandle_t, int, int, int, int*, int*, int*, void*)
WARPSAN_UNSUPPORTED(Xcsrsort_bufferSizeExt, cusparseHandle_t, int, int, int, const int*, const int*, size_t*)
WARPSAN_UNSUPPORTED(Xcsrsort, cusparseHandle_t, int, int, int, cusparseMatDescr_t, const int*, int*, int*,
    void*)
WARPSAN_UNSUPPORTED(Xcscsort_bufferSizeExt, cusparseHandle_t, int, int, int, const int*, const int*, size_t*)
WARPSAN_UNSUPPORTED(Xcscsort, cusparseHandle_t, int, int, int, cusparseMatDescr_t, const int*, int*, int*,
    void*)
WARPSAN_UNSUPPORTED(CreateSpVec, cusparseSpVecDescr_t*, int64_t, int64_t, void*, void*, cusparseIndexType_t,
    cusparseIndexBase_t, cudaDataType)
WARPSAN_UNSUPPORTED(CreateConstSpVec, cusparseConstSpVecDescr_t*, int64_t, int64_t, const void*, const void*,
    cusparseIndexType_t, cusparseIndexBase_t, cudaDataType)
WARPSAN_UNSUPPORTED(DestroySpVec, cusparseConstSpVecDescr_t)
WARPSAN_UNSUPPORTED(SpVecGet, cusparseSpVecDescr_t, int64_t*, int64_t*, void**, void**, cusparseIndexType_t*,
    cusparseIndexBase_t*, cudaDataType*)
WARPSAN_UNSUPPORTED(ConstSpVecGet, cusparseConstSpVecDescr_t, int64_t*, int64_t*, const void**, const void**,
    cusparseIndexType_t*, cusparseIndexBase_t*, cudaDataType*)
WARPSAN_UNSUPPORTED(SpVecGetIndexBase, cusparseConstSpVecDescr_t, cusparseIndexBase_t*)
WARPSAN_UNSUPPORTED(SpVecGetValues, cusparseSpVecDescr_t, void**)
WARPSAN_UNSUPPORTED(ConstSpVecGetValues, cusparseConstSpVecDescr_t, const void**)
WARPSAN_UNSUPPORTED(SpVecSetValues, cusparseSpVecDescr_t, void*)
WARPSAN_UNSUPPORTED(BsrSetStridedBatch, cusparseSpMatDescr_t, int, int64_t, int64_t, int64_t)
WARPSAN_UNSUPPORTED(CreateBsr, cusparseSpMatDescr_t*, int64_t, int64_t, int64_t, int64_t, int64_t, void*,
    void*, void*, cusparseIndexType_t, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType,
    cusparseOrder_t)
WARPSAN_UNSUPPORTED(CreateConstBsr, cusparseConstSpMatDescr_t*, int64_t, int64_t, int64_t, int64_t, int64_t,
    const void*, const void*, const void*, cusparseIndexType_t, cusparseIndexType_t, cusparseIndexBase_t,
    cudaDataType, cusparseOrder_t)
WARPSAN_UNSUPPORTED(CreateBlockedEll, cusparseSpMatDescr_t*, int64_t, int64_t, int64_t, int64_t, void*, void*,
    cusparseIndexType_t, cusparseIndexBase_t, cudaDataType)
WARPSAN_UNSUPPORTED(CreateConstBlockedEll, cusparseConstSpMatDescr_t*, int64_t, int64_t, int64_t, int64_t,
    const void*, const void*, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType)
WARPSAN_UNSUPPORTED(BlockedEllGet, cusparseSpMatDescr_t, int64_t*, int64_t*, int64_t*, int64_t*, void**,
    void**, cusparseIndexType_t*, cusparseIndexBase_t*, cudaDataType*)
WARPSAN_UNSUPPORTED(ConstBlockedEllGet, cusparseConstSpMatDescr_t, int64_t*, int64_t*, int64_t*, int64_t*,
    const void**, const void**, cusparseIndexType_t*, cusparseIndexBase_t*, cudaDataType*)
WARPSAN_UNSUPPORTED(CreateSlicedEll, cusparseSpMatDescr_t*, int64_t, int64_t, int64_t, int64_t, int64_t,
    void*, void*, void*, cusparseIndexType_t, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType)
WARPSAN_UNSUPPORTED(CreateConstSlicedEll, cusparseConstSpMatDescr_t*, int64_t, int64_t, int64_t, int64_t,
    int64_t, const void*, const void*, const void*, cusparseIndexType_t, cusparseIndexType_t,
    cusparseIndexBase_t, cudaDataType)
WARPSAN_UNSUPPORTED(Axpby, cusparseHandle_t, const void*, cusparseConstSpVecDescr_t, const void*,
    cusparseDnVecDescr_t)
WARPSAN_UNSUPPORTED(Gather, cusparseHandle_t, cusparseConstDnVecDescr_t, cusparseSpVecDescr_t)
WARPSAN_UNSUPPORTED(Scatter, cusparseHandle_t, cusparseConstSpVecDescr_t, cusparseDnVecDescr_t)
WARPSAN_UNSUPPORTED(Rot, cusparseHandle_t, const void*, const void*, cusparseSpVecDescr_t,
    cusparseDnVecDescr_t)
WARPSAN_UNSUPPORTED(SpVV_bufferSize, cusparseHandle_t, cusparseOperation_t, cusparseConstSpVecDescr_t,
    cusparseConstDnVecDescr_t, const void*, cudaDataType, size_t*)
WARPSAN_UNSUPPORTED(SpVV, cusparseHandle_t, cusparseOperation_t, cusparseConstSpVecDescr_t,
    cusparseConstDnVecDescr_t, void*, cudaDataType, void*)
WARPSAN_UNSUPPORTED(DenseToSparse_bufferSize, cusparseHandle_t, cusparseConstDnMatDescr_t,
    cusparseSpMatDescr_t, cusparseDenseToSparseAlg_t, size_t*)
WARPSAN_UNSUPPORTED(DenseToSparse_analysis, cusparseHandle_t, cusparseConstDnMatDescr_t, cusparseSpMatDescr_t,
    cusparseDenseToSparseAlg_t, void*)
WARPSAN_UNSUPPORTED(DenseToSparse_convert, cusparseHandle_t, cusparseConstDnMatDescr_t, cusparseSpMatDescr_t,
    cusparseDenseToSparseAlg_t, void*)
WARPSAN_UNSUPPORTED(SpSV_updateMatrix, cusparseHandle_t, cusparseSpSVDescr_t, void*, cusparseSpSVUpdate_t)
WARPSAN_UNSUPPORTED(SpSM_updateMatrix, cusparseHandle_t, cusparseSpSMDescr_t, void*, cusparseSpSMUpdate_t)
WARPSAN_UNSUPPORTED(SpGEMM_createDescr, cusparseSpGEMMDescr_t*)
WARPSAN_UNSUPPORTED(SpGEMM_destroyDescr, cusparseSpGEMMDescr_t)
WARPSAN_UNSUPPORTED(SpGEMM_workEstimation, cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const
    void*, cusparseConstSpMatDescr_t, cusparseConstSpMatDescr_t, const void*, cusparseSpMatDescr_t,
    cudaDataType, cusparseSpGEMMAlg_t, cusparseSpGEMMDescr_t, size_t*, void*)
WARPSAN_UNSUPPORTED(SpGEMM_getNumProducts, cusparseSpGEMMDescr_t, int64_t*)
WARPSAN_UNSUPPORTED(SpGEMM_estimateMemory, cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const
    void*, cusparseConstSpMatDescr_t, cusparseConstSpMatDescr_t, const void*, cusparseSpMatDescr_t,
    cudaDataType, cusparseSpGEMMAlg_t, cusparseSpGEMMDescr_t, float, size_t*, void*, size_t*)
WARPSAN_UNSUPPORTED(SpGEMM_compute, cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const void*,
    cusparseConstSpMatDescr_t, cusparseConstSpMatDescr_t, const void*, cusparseSpMatDescr_t, cudaDataType,
    cusparseSpGEMMAlg_t, cusparseSpGEMMDescr_t, size_t*, void*)
WARPSAN_UNSUPPORTED(SpGEMM_copy, cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const void*,
    cusparseConstSpMatDescr_t, cusparseConstSpMatDescr_t, const void*, cusparseSpMatDescr_t, cudaDataType,
    cusparseSpGEMMAlg_t, cusparseSpGEMMDescr_t)
WARPSAN_UNSUPPORTED(SpGEMMreuse_workEstimation, cusparseHandle_t, cusparseOperation_t, cusparseOperation_t,
    cusparseConstSpMatDescr_t, cusparseConstSpMatDescr_t, cusparseSpMatDescr_t, cusparseSpGEMMAlg_t,
    cusparseSpGEMMDescr_t, size_t*, void*)
WARPSAN_UNSUPPORTED(SpGEMMreuse_nnz, cusparseHandle_t, cusparseOperation_t, cusparseOperation_t,
    cusparseConstSpMatDescr_t, cusparseConstSpMatDescr_t, cusparseSpMatDescr_t, cusparseSpGEMMAlg_t,
    cusparseSpGEMMDescr_t, size_t*, void*, size_t*, void*, size_t*, void*)
WARPSAN_UNSUPPORTED(SpGEMMreuse_copy, cusparseHandle_t, cusparseOperation_t, cusparseOperation_t,
    cusparseConstSpMatDescr_t, cusparseConstSpMatDescr_t, cusparseSpMatDescr_t, cusparseSpGEMMAlg_t,
    cusparseSpGEMMDescr_t, size_t*, void*)
WARPSAN_UNSUPPORTED(SpGEMMreuse_compute, cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const
    void*, cusparseConstSpMatDescr_t, cusparseConstSpMatDescr_t, const void*, cusparseSpMatDescr_t,
    cudaDataType, cusparseSpGEMMAlg_t, cusparseSpGEMMDescr_t)

#define WARPSAN_FOR_ELEMENT(letter, T) \
  WARPSAN_UNSUPPORTED(letter##gemvi, cusparseHandle_t, cusparseOperation_t, int, int, const T*, const T*, \
      int, int, const T*, const int*, const T*, T*, cusparseIndexBase_t, void*) \
  WARPSAN_UNSUPPORTED(letter##gemvi_bufferSize, cusparseHandle_t, cusparseOperation_t, int, int, int, int*) \
  WARPSAN_UNSUPPORTED(letter##bsrmv, cusparseHandle_t, cusparseDirection_t, cusparseOperation_t, int, int, \
      int, const T*, cusparseMatDescr_t, const T*, const int*, const int*, int, const T*, const T*, T*) \
  WARPSAN_UNSUPPORTED(letter##bsrxmv, cusparseHandle_t, cusparseDirection_t, cusparseOperation_t, int, int, \
      int, int, const T*, cusparseMatDescr_t, const T*, const int*, const int*, const int*, const int*, int, \
      const T*, const T*, T*) \
  WARPSAN_UNSUPPORTED(letter##bsrsv2_bufferSize, cusparseHandle_t, cusparseDirection_t, cusparseOperation_t, \
      int, int, cusparseMatDescr_t, T*, const int*, const int*, int, bsrsv2Info_t, int*) \
  WARPSAN_UNSUPPORTED(letter##bsrsv2_bufferSizeExt, cusparseHandle_t, cusparseDirection_t, \
      cusparseOperation_t, int, int, cusparseMatDescr_t, T*, const int*, const int*, int, bsrsv2Info_t, \
      size_t*) \
  WARPSAN_UNSUPPORTED(letter##bsrsv2_analysis, cusparseHandle_t, cusparseDirection_t, cusparseOperation_t, \
      int, int, cusparseMatDescr_t, const T*, const int*, const int*, int, bsrsv2Info_t, \
      cusparseSolvePolicy_t, void*) \
  WARPSAN_UNSUPPORTED(letter##bsrsv2_solve, cusparseHandle_t, cusparseDirection_t, cusparseOperation_t, int, \
      int, const T*, cusparseMatDescr_t, const T*, const int*, const int*, int, bsrsv2Info_t, const T*, T*, \
      cusparseSolvePolicy_t, void*) \
  WARPSAN_UNSUPPORTED(letter##bsrmm, cusparseHandle_t, cusparseDirection_t, cusparseOperation_t, \
      cusparseOperation_t, int, int, int, int, const T*, cusparseMatDescr_t, const T*, const int*, const \
      int*, int, const T*, int, const T*, T*, int) \
  WARPSAN_UNSUPPORTED(letter##bsrsm2_bufferSize, cusparseHandle_t, cusparseDirection_t, cusparseOperation_t, \
      cusparseOperation_t, int, int, int, cusparseMatDescr_t, T*, const int*, const int*, int, bsrsm2Info_t, \
      int*) \
  WARPSAN_UNSUPPORTED(letter##bsrsm2_bufferSizeExt, cusparseHandle_t, cusparseDirection_t, \
      cusparseOperation_t, cusparseOperation_t, int, int, int, cusparseMatDescr_t, T*, const int*, const \
      int*, int, bsrsm2Info_t, size_t*) \
  WARPSAN_UNSUPPORTED(letter##bsrsm2_analysis, cusparseHandle_t, cusparseDirection_t, cusparseOperation_t, \
      cusparseOperation_t, int, int, int, cusparseMatDescr_t, const T*, const int*, const int*, int, \
      bsrsm2Info_t, cusparseSolvePolicy_t, void*) \
  WARPSAN_UNSUPPORTED(letter##bsrsm2_solve, cusparseHandle_t, cusparseDirection_t, cusparseOperation_t, \
      cusparseOperation_t, int, int, int, const T*, cusparseMatDescr_t, const T*, const int*, const int*, \
      int, bsrsm2Info_t, const T*, int, T*, int, cusparseSolvePolicy_t, void*) \
  WARPSAN_UNSUPPORTED(letter##csrilu02_numericBoost, cusparseHandle_t, csrilu02Info_t, int, double*, T*) \
  WARPSAN_UNSUPPORTED(letter##csrilu02_bufferSizeExt, cusparseHandle_t, int, int, cusparseMatDescr_t, T*, \
      const int*, const int*, csrilu02Info_t, size_t*) \
  WARPSAN_UNSUPPORTED(letter##bsrilu02_numericBoost, cusparseHandle_t, bsrilu02Info_t, int, double*, T*) \
  WARPSAN_UNSUPPORTED(letter##bsrilu02_bufferSize, cusparseHandle_t, cusparseDirection_t, int, int, \
      cusparseMatDescr_t, T*, const int*, const int*, int, bsrilu02Info_t, int*) \
  WARPSAN_UNSUPPORTED(letter##bsrilu02_bufferSizeExt, cusparseHandle_t, cusparseDirection_t, int, int, \
      cusparseMatDescr_t, T*, const int*, const int*, int, bsrilu02Info_t, size_t*) \
  WARPSAN_UNSUPPORTED(letter##bsrilu02_analysis, cusparseHandle_t, cusparseDirection_t, int, int, \
      cusparseMatDescr_t, T*, const int*, const int*, int, bsrilu02Info_t, cusparseSolvePolicy_t, void*) \
  WARPSAN_UNSUPPORTED(letter##bsrilu02, cusparseHandle_t, cusparseDirection_t, int, int, cusparseMatDescr_t, \
      T*, const int*, const int*, int, bsrilu02Info_t, cusparseSolvePolicy_t, void*) \
  WARPSAN_UNSUPPORTED(letter##csric02_bufferSize, cusparseHandle_t, int, int, cusparseMatDescr_t, T*, const \
      int*, const int*, csric02Info_t, int*) \
  WARPSAN_UNSUPPORTED(letter##csric02_bufferSizeExt, cusparseHandle_t, int, int, cusparseMatDescr_t, T*, \
      const int*, const int*, csric02Info_t, size_t*) \
  WARPSAN_UNSUPPORTED(letter##csric02_analysis, cusparseHandle_t, int, int, cusparseMatDescr_t, const T*, \
      const int*, const int*, csric02Info_t, cusparseSolvePolicy_t, void*) \
  WARPSAN_UNSUPPORTED(letter##csric02, cusparseHandle_t, int, int, cusparseMatDescr_t, T*, const int*, const \
      int*, csric02Info_t, cusparseSolvePolicy_t, void*) \
  WARPSAN_UNSUPPORTED(letter##bsric02_bufferSize, cusparseHandle_t, cusparseDirection_t, int, int, \
      cusparseMatDescr_t, T*, const int*, const int*, int, bsric02Info_t, int*) \
  WARPSAN_UNSUPPORTED(letter##bsric02_bufferSizeExt, cusparseHandle_t, cusparseDirection_t, int, int, \
      cusparseMatDescr_t, T*, const int*, const int*, int, bsric02Info_t, size_t*) \
  WARPSAN_UNSUPPORTED(letter##bsric02_analysis, cusparseHandle_t, cusparseDirection_t, int, int, \
      cusparseMatDescr_t, const T*, const int*, const int*, int, bsric02Info_t, cusparseSolvePolicy_t, \
      void*) \
  WARPSAN_UNSUPPORTED(letter##bsric02, cusparseHandle_t, cusparseDirection_t, int, int, cusparseMatDescr_t, \
      T*, const int*, const int*, int, bsric02Info_t, cusparseSolvePolicy_t, void*) \
  WARPSAN_UNSUPPORTED(letter##gtsv2_bufferSizeExt, cusparseHandle_t, int, int, const T*, const T*, const T*, \
      const T*, int, size_t*) \
  WARPSAN_UNSUPPORTED(letter##gtsv2, cusparseHandle_t, int, int, const T*, const T*, const T*, T*, int, \
      void*) \
  WARPSAN_UNSUPPORTED(letter##gtsv2_nopivot_bufferSizeExt, cusparseHandle_t, int, int, const T*, const T*, \
      const T*, const T*, int, size_t*) \
  WARPSAN_UNSUPPORTED(letter##gtsv2_nopivot, cusparseHandle_t, int, int, const T*, const T*, const T*, T*, \
      int, void*) \
  WARPSAN_UNSUPPORTED(letter##gtsv2StridedBatch_bufferSizeExt, cusparseHandle_t, int, const T*, const T*, \
      const T*, const T*, int, int, size_t*) \
  WARPSAN_UNSUPPORTED(letter##gtsv2StridedBatch, cusparseHandle_t, int, const T*, const T*, const T*, T*, \
      int, int, void*) \
  WARPSAN_UNSUPPORTED(letter##gtsvInterleavedBatch_bufferSizeExt, cusparseHandle_t, int, int, const T*, \
      const T*, const T*, const T*, int, size_t*) \
  WARPSAN_UNSUPPORTED(letter##gtsvInterleavedBatch, cusparseHandle_t, int, int, T*, T*, T*, T*, int, void*) \
  WARPSAN_UNSUPPORTED(letter##gpsvInterleavedBatch_bufferSizeExt, cusparseHandle_t, int, int, const T*, \
      const T*, const T*, const T*, const T*, const T*, int, size_t*) \
  WARPSAN_UNSUPPORTED(letter##gpsvInterleavedBatch, cusparseHandle_t, int, int, T*, T*, T*, T*, T*, T*, int, \
      void*) \
  WARPSAN_UNSUPPORTED(letter##csrgeam2_bufferSizeExt, cusparseHandle_t, int, int, const T*, \
      cusparseMatDescr_t, int, const T*, const int*, const int*, const T*, cusparseMatDescr_t, int, const \
      T*, const int*, const int*, cusparseMatDescr_t, const T*, const int*, const int*, size_t*) \
  WARPSAN_UNSUPPORTED(letter##csrgeam2, cusparseHandle_t, int, int, const T*, cusparseMatDescr_t, int, const \
      T*, const int*, const int*, const T*, cusparseMatDescr_t, int, const T*, const int*, const int*, \
      cusparseMatDescr_t, T*, int*, int*, void*) \
  WARPSAN_UNSUPPORTED(letter##nnz, cusparseHandle_t, cusparseDirection_t, int, int, cusparseMatDescr_t, \
      const T*, int, int*, int*) \
  WARPSAN_UNSUPPORTED(letter##nnz_compress, cusparseHandle_t, int, cusparseMatDescr_t, const T*, const int*, \
      int*, int*, T) \
  WARPSAN_UNSUPPORTED(letter##csr2csr_compress, cusparseHandle_t, int, int, cusparseMatDescr_t, const T*, \
      const int*, const int*, int, const int*, T*, int*, int*, T) \
  WARPSAN_UNSUPPORTED(letter##csr2bsr, cusparseHandle_t, cusparseDirection_t, int, int, cusparseMatDescr_t, \
      const T*, const int*, const int*, int, cusparseMatDescr_t, T*, int*, int*) \
  WARPSAN_UNSUPPORTED(letter##bsr2csr, cusparseHandle_t, cusparseDirection_t, int, int, cusparseMatDescr_t, \
      const T*, const int*, const int*, int, cusparseMatDescr_t, T*, int*, int*)
WARPSAN_FOR_ELEMENT(S, float)
WARPSAN_FOR_ELEMENT(D, double)
WARPSAN_FOR_ELEMENT(C, cuComplex)
WARPSAN_FOR_ELEMENT(Z, cuDoubleComplex)
#undef WARPSAN_FOR_ELEMENT
/* clang-format on */
