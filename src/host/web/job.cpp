#include "web/job.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include "wordwarp/error.hpp"

namespace wordwarp::web {

void lower_priority(int niceness) {
  thread_local int own = getpriority(PRIO_PROCESS, gettid());
  if (niceness > own) setpriority(PRIO_PROCESS, gettid(), own = niceness);
}

Job::Job(Work work, Rewording reword, const Context& server)
    : thread_([this, work = std::move(work), reword = std::move(reword),
               &server](const std::stop_token& stop) { run(work, reword, server, stop); }) {}

void Job::run(const Work& work, const Rewording& reword, const Context& server,
              const std::stop_token& stop) {
  lower_priority(5);
  const Context context{
      .threads = server.threads,
      .temp_directory = server.temp_directory,
      .on_progress =
          [this](const Progress& progress) {
            const std::scoped_lock lock(mutex_);
            status_.phase = progress.phase;
            status_.share = progress.total > 0 ? static_cast<double>(progress.done) /
                                                     static_cast<double>(progress.total)
                                               : -1;
          },
      .on_message = [&, listen = notes_.listener()](
                        Severity severity,
                        std::string_view text) { listen(severity, reword(std::string(text))); },
      .is_cancelled =
          [&] { return stop.stop_requested() || (server.is_cancelled && server.is_cancelled()); }};
  Status end{State::kFailed};
  try {
    end.corpus = work(notes_, context);
    end.state = State::kDone;
  } catch (const Cancelled&) {
    end.state = State::kCancelled;
  } catch (const std::bad_alloc&) {
    end.error = "there is too little memory for that";
  } catch (const std::exception& error) {
    end.error = reword(error.what());
  }
  const std::scoped_lock lock(mutex_);
  status_ = end;
}

Job::Status Job::status() const {
  const std::scoped_lock lock(mutex_);
  Status status = status_;
  status.notes = notes_.all();
  return status;
}

}  // namespace wordwarp::web
