#include "bindings/runner.hpp"

#include <chrono>
#include <thread>

#include "bindings/bindings.hpp"

namespace wordwarp::python {
namespace {

using Clock = std::chrono::steady_clock;

nb::object logger() { return nb::module_::import_("logging").attr("getLogger")("wordwarp"); }

void pass_on(Severity severity, std::string_view message) {
  if (severity == Severity::kWarning) {
    nb::module_::import_("wordwarp.errors").attr("warn")(to_message(message));
  } else {
    logger().attr("info")("%s", to_message(message));
  }
}

void log_progress(const Progress& progress) {
  logger().attr("info")("%s: %d %s of %s", to_str(progress.phase), progress.done,
                        to_str(progress.unit),
                        to_str(progress.total > 0 ? std::to_string(progress.total) : "more"));
}

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

Runner::Runner(unsigned threads, double report_seconds) : context_{.threads = threads} {
  context_.is_cancelled = [this] { return is_cancelled_.load(); };
  context_.on_message = [this](Severity severity, std::string_view message) {
    call([&] { pass_on(severity, message); });
  };
  context_.on_progress = [=, this, last = Clock::now()](const Progress& progress) mutable {
    if (std::chrono::duration<double>(Clock::now() - last).count() < report_seconds) return;
    last = Clock::now();
    call([&] { log_progress(progress); });
  };
}

void Runner::call(const std::function<void()>& task) {
  const std::lock_guard one_at_a_time(calling_);
  std::unique_lock lock(mutex_);
  task_ = &task;
  changed_.notify_all();
  changed_.wait(lock, [&] { return task_ == nullptr; });
}

void Runner::attempt(const std::function<void()>& task) {
  if (python_error_) return;
  const nb::gil_scoped_acquire gil;
  try {
    task();
  } catch (const std::exception&) {
    python_error_ = std::current_exception();
    is_cancelled_ = true;
  }
}

void Runner::run_on_thread(const std::function<void()>& job) {
  std::exception_ptr job_error;
  {
    const nb::gil_scoped_release no_gil;
    bool is_done = false;
    const std::jthread worker([&] {
      try {
        job();
      } catch (const std::exception&) {
        job_error = std::current_exception();
      }
      const std::lock_guard lock(mutex_);
      is_done = true;
      changed_.notify_all();
    });
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait_for(lock, std::chrono::milliseconds(50),
                        [&] { return is_done || task_ != nullptr; });
      if (is_done) break;
      const std::function<void()>* task = task_;
      lock.unlock();
      attempt(task != nullptr ? *task : check_signals);
      lock.lock();
      if (task != nullptr) task_ = nullptr;
      changed_.notify_all();
    }
  }
  if (python_error_) std::rethrow_exception(python_error_);
  if (job_error) std::rethrow_exception(job_error);
}

}  // namespace wordwarp::python
