// Streams, events and stream capture.
#include "api/driver/contexts.h"
#include "api/driver/forwarding.h"
#include "runtime/context/context.h"

using namespace warpsan;
using namespace warpsan::driver;
using runtime::deref;
using runtime::require;

CUresult cuStreamGetCtx_v2(CUstream handle, CUcontext* context, CUgreenCtx* green) {
  return driver::call([&] {
    const auto stream = runtime::stream_of(handle);
    if (!runtime::context().streams.contains(handle)) {
      require_current_context();
      deref(context) = current_context();
    } else {
      deref(context) = stream->context ? as<CUcontext>(const_cast<void*>(stream->context))
                                       : primary_context(stream->queue.name().device);
    }
    if (green) *green = nullptr;
  });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return cuStreamGetCtx_v2(stream, context, nullptr);
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id) {
  return cuStreamGetCaptureInfo_v3(stream, status, id, nullptr, nullptr, nullptr, nullptr);
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                   CUgraph* graph, const CUgraphNode** after, size_t* count) {
  return cuStreamGetCaptureInfo_v3(stream, status, id, graph, after, nullptr, count);
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* after, size_t count,
                                           unsigned flags) {
  return cuStreamUpdateCaptureDependencies_v2(stream, after, nullptr, count, flags);
}

// clang-format off
WARPSAN_TWIN(context, 2, cuStreamCreate, cudaStreamCreateWithFlags)
WARPSAN_TWIN(context, 3, cuStreamCreateWithPriority, cudaStreamCreateWithPriority)
WARPSAN_TWIN(context, 2, cuEventCreate, cudaEventCreateWithFlags)

WARPSAN_TWIN(init, 1, cuStreamDestroy_v2, cudaStreamDestroy)
WARPSAN_TWIN(init, 2, cuStreamGetFlags, cudaStreamGetFlags)
WARPSAN_TWIN(init, 2, cuStreamGetPriority, cudaStreamGetPriority)
WARPSAN_TWIN(init, 2, cuStreamGetDevice, cudaStreamGetDevice)
WARPSAN_TWIN(init, 2, cuStreamGetId, cudaStreamGetId)
WARPSAN_TWIN(init, 3, cuStreamGetAttribute, cudaStreamGetAttribute)
WARPSAN_TWIN(init, 3, cuStreamSetAttribute, cudaStreamSetAttribute)
WARPSAN_TWIN(init, 2, cuStreamCopyAttributes, cudaStreamCopyAttributes)
WARPSAN_TWIN(init, 1, cuStreamQuery, cudaStreamQuery)
WARPSAN_TWIN(init, 1, cuStreamSynchronize, cudaStreamSynchronize)
WARPSAN_TWIN(init, 3, cuStreamWaitEvent, cudaStreamWaitEvent)
WARPSAN_TWIN(init, 4, cuStreamAddCallback, cudaStreamAddCallback)
WARPSAN_TWIN(init, 4, cuStreamAttachMemAsync, cudaStreamAttachMemAsync)
WARPSAN_TWIN(init, 3, cuLaunchHostFunc, cudaLaunchHostFunc)
WARPSAN_TWIN(init, 1, cuEventDestroy_v2, cudaEventDestroy)
WARPSAN_TWIN(init, 2, cuEventRecord, cudaEventRecord)
WARPSAN_TWIN(init, 3, cuEventRecordWithFlags, cudaEventRecordWithFlags)
WARPSAN_TWIN(init, 1, cuEventQuery, cudaEventQuery)
WARPSAN_TWIN(init, 1, cuEventSynchronize, cudaEventSynchronize)
WARPSAN_TWIN(init, 3, cuEventElapsedTime, cudaEventElapsedTime)
WARPSAN_TWIN(init, 3, cuEventElapsedTime_v2, cudaEventElapsedTime)
WARPSAN_TWIN(init, 2, cuStreamBeginCapture_v2, cudaStreamBeginCapture)
WARPSAN_TWIN(init, 6, cuStreamBeginCaptureToGraph, cudaStreamBeginCaptureToGraph)
WARPSAN_TWIN(init, 2, cuStreamEndCapture, cudaStreamEndCapture)
WARPSAN_TWIN(init, 2, cuStreamIsCapturing, cudaStreamIsCapturing)
WARPSAN_TWIN(init, 7, cuStreamGetCaptureInfo_v3, cudaStreamGetCaptureInfo)
WARPSAN_TWIN(init, 5, cuStreamUpdateCaptureDependencies_v2, cudaStreamUpdateCaptureDependencies)
WARPSAN_TWIN(init, 1, cuThreadExchangeStreamCaptureMode, cudaThreadExchangeStreamCaptureMode)
// clang-format on
