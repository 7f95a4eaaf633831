#pragma once

#include <string>

#include "kernels/ring/engine.hpp"

namespace cryptosweep::ring {

/// Chooses this process's GPU, which is `rank` modulo the number that it sees, and returns its name.
/// It also starts the device and loads the kernels, so call it before anything is timed.
/// Throws Unavailable if there is none, or if the program was built without CUDA.
std::string choose_gpu(u64 rank);

/// An engine on the chosen GPU, or else the first. For one thread. Throws Unavailable as choose_gpu does.
std::unique_ptr<Engine> gpu_engine(const Ring& ring);

}  // namespace cryptosweep::ring
