#include "launches/cuda_api.hpp"

#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

namespace watchdog::lint {
namespace {

llvm::StringMap<Action> make_actions() {
  llvm::StringMap<Action> actions{{"cudaGetLastError", Action::read}, {"cudaPeekAtLastError", Action::peek}};
  const auto add = [&](Action action, std::initializer_list<const char*> names) {
    for (const char* name : names) actions[name] = action;
  };
  add(Action::launch, {"cudaLaunch", "cudaLaunchKernel", "cudaLaunchKernelEx", "cudaLaunchKernelExC",
                       "cudaLaunchCooperativeKernel", "cudaLaunchCooperativeKernelMultiDevice",
                       "cudaLaunchDevice", "cudaGraphLaunch"});
  add(Action::driver_launch,
      {"cuLaunch", "cuLaunchGrid", "cuLaunchGridAsync", "cuLaunchKernel", "cuLaunchKernelEx",
       "cuLaunchCooperativeKernel", "cuLaunchCooperativeKernelMultiDevice", "cuGraphLaunch"});
  add(Action::wait,
      {"cudaDeviceSynchronize", "cudaThreadSynchronize", "cudaStreamSynchronize", "cudaEventSynchronize",
       "cuCtxSynchronize", "cuStreamSynchronize", "cuEventSynchronize"});
  // Copies that block the host. Those between devices and the asynchronous ones do not.
  add(Action::wait,
      {"cudaMemcpy", "cudaMemcpy2D", "cudaMemcpy3D", "cudaMemcpyToSymbol", "cudaMemcpyFromSymbol",
       "cudaMemcpyToArray", "cudaMemcpyFromArray", "cudaMemcpy2DToArray", "cudaMemcpy2DFromArray", "cuMemcpy",
       "cuMemcpy2D", "cuMemcpy2DUnaligned", "cuMemcpy3D", "cuMemcpyDtoH", "cuMemcpyHtoD", "cuMemcpyAtoH",
       "cuMemcpyHtoA"});
  return actions;
}

}  // namespace

llvm::StringRef plain_api_name(llvm::StringRef name) {
  for (const char* suffix : {"_ptsz", "_ptds", "_v2"}) name.consume_back(suffix);
  return name;
}

Action api_action(llvm::StringRef name) {
  static const llvm::StringMap<Action> actions = make_actions();
  return name.starts_with("cu") ? actions.lookup(plain_api_name(name)) : Action::nothing;
}

bool is_launch_or_wait(llvm::StringRef name) {
  return name.starts_with("cu") &&
         llvm::is_contained({Action::launch, Action::driver_launch, Action::wait}, api_action(name));
}

bool names_launch_or_wait(llvm::StringRef text) {
  for (std::size_t at = text.find("cu"); at != llvm::StringRef::npos; at = text.find("cu", at + 1)) {
    if (is_launch_or_wait(
            text.substr(at).take_while([](char c) { return clang::isAsciiIdentifierContinue(c); })))
      return true;
  }
  return false;
}

}  // namespace watchdog::lint
