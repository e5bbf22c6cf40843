#pragma once

#include <atomic>
#include <csignal>
#include <stop_token>
#include <thread>

namespace primejump::cli {

/// Turns SIGINT and SIGTERM into a stop request. A signal handler may not make one, so a thread
/// waits for the signals, and all others block them: construct it before any other thread.
class Interrupt {
 public:
  Interrupt();
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt();

  /// Until this is called there is nothing to save, and a signal ends the program at once.
  [[nodiscard]] std::stop_token listen();

 private:
  void watch();

  sigset_t signals_{};
  std::stop_source source_;
  std::atomic<bool> listening_ = false;
  std::atomic<bool> closing_ = false;
  std::thread watcher_;
};

}  // namespace primejump::cli
