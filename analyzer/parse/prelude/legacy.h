// Stand-ins for what newer toolkits removed. Read only by a file that fails for want of one of these names,
// because current code is free to use them for something else.
#pragma clang system_header

#if CUDART_VERSION >= 13000
extern "C" {
cudaError_t cudaThreadSynchronize();
cudaError_t cudaThreadExit();
cudaError_t cudaThreadSetLimit(cudaLimit, size_t);
cudaError_t cudaThreadGetLimit(size_t*, cudaLimit);
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache);
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache*);
}
struct cudaLaunchParams {
  void* func;
  dim3 gridDim, blockDim;
  void** args;
  size_t sharedMem;
  cudaStream_t stream;
};
cudaError_t cudaLaunchCooperativeKernelMultiDevice(cudaLaunchParams*, unsigned, unsigned = 0);
cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t = 0);
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int);
#endif

#if CUDART_VERSION >= 12000
struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};
template <class T, int Type = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct texture : textureReference {
  texture(int = 0, cudaTextureFilterMode = cudaFilterModePoint,
          cudaTextureAddressMode = cudaAddressModeClamp);
};
struct surfaceReference {
  cudaChannelFormatDesc channelDesc;
};
template <class T, int Type = 1>
struct surface : surfaceReference {};

template <class... A>
cudaError_t cudaBindTexture(size_t*, const A&...);
template <class... A>
cudaError_t cudaBindTexture2D(size_t*, const A&...);
template <class... A>
cudaError_t cudaBindTextureToArray(const A&...);
template <class... A>
cudaError_t cudaBindTextureToMipmappedArray(const A&...);
template <class... A>
cudaError_t cudaBindSurfaceToArray(const A&...);
template <class T>
cudaError_t cudaUnbindTexture(const T&);
template <class T>
cudaError_t cudaGetTextureAlignmentOffset(size_t*, const T&);
cudaError_t cudaGetTextureReference(const textureReference**, const void*);

// A normalized read gives floats, as many as the element has channels.
template <class T>
float __watchdog_normalized(T, ...);
template <class T>
auto __watchdog_normalized(T t, long) -> decltype((void)t.y, float2());
template <class T>
auto __watchdog_normalized(T t, int) -> decltype((void)t.w, float4());

#define WATCHDOG_FETCH(name)                                                \
  template <class T, int Type, class... A>                                  \
  __device__ T name(texture<T, Type, cudaReadModeElementType>, A...);       \
  template <class T, int Type, class... A>                                  \
  __device__ auto name(texture<T, Type, cudaReadModeNormalizedFloat>, A...) \
      -> decltype(__watchdog_normalized(T(), 0))
WATCHDOG_FETCH(tex1Dfetch);
WATCHDOG_FETCH(tex1D);
WATCHDOG_FETCH(tex2D);
WATCHDOG_FETCH(tex3D);
WATCHDOG_FETCH(tex1DLayered);
WATCHDOG_FETCH(tex2DLayered);
WATCHDOG_FETCH(tex1DLod);
WATCHDOG_FETCH(tex2DLod);
WATCHDOG_FETCH(tex3DLod);
WATCHDOG_FETCH(texCubemap);
WATCHDOG_FETCH(texCubemapLayered);
#undef WATCHDOG_FETCH

#define WATCHDOG_SURFACE(name)             \
  template <class T, int Type, class... A> \
  __device__ void name(T, surface<void, Type>, A...)
WATCHDOG_SURFACE(surf1Dread);
WATCHDOG_SURFACE(surf2Dread);
WATCHDOG_SURFACE(surf3Dread);
WATCHDOG_SURFACE(surf1Dwrite);
WATCHDOG_SURFACE(surf2Dwrite);
WATCHDOG_SURFACE(surf3Dwrite);
#undef WATCHDOG_SURFACE
#endif

// The warp intrinsics from before their _sync forms.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define WATCHDOG_SHUFFLE(name) \
  template <class T>           \
  __device__ T name(T, int, int = 32)
WATCHDOG_SHUFFLE(__shfl);
WATCHDOG_SHUFFLE(__shfl_up);
WATCHDOG_SHUFFLE(__shfl_down);
WATCHDOG_SHUFFLE(__shfl_xor);
#undef WATCHDOG_SHUFFLE
#endif
