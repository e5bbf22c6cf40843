#include "cli/interrupt.hpp"

#include <pthread.h>

#include <chrono>
#include <cstdlib>

#include "cli/commands.hpp"

namespace primejump::cli {
namespace {

// A later signal gives up on saving. Sooner, it is a key held down, or the copy that `timeout`
// sends to the process group.
constexpr std::chrono::seconds patience{3};

}  // namespace

Interrupt::Interrupt() {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  watcher_ = std::thread([this] { watch(); });
}

Interrupt::~Interrupt() {
  closing_ = true;
  pthread_kill(watcher_.native_handle(), SIGINT);
  watcher_.join();
}

std::stop_token Interrupt::listen() {
  listening_ = true;
  return source_.get_token();
}

void Interrupt::watch() {
  auto deadline = std::chrono::steady_clock::time_point::max();
  for (int signal = 0; sigwait(&signals_, &signal) == 0 && !closing_;) {
    const auto now = std::chrono::steady_clock::now();
    if (!listening_ || now > deadline) {
      std::_Exit(static_cast<int>(ExitStatus::interrupted));
    }
    if (source_.request_stop()) {
      deadline = now + patience;
    }
  }
}

}  // namespace primejump::cli
