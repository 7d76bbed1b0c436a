#include "runtime/session/job.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "report/json.h"
#include "report/profile_table.h"
#include "report/ranks.h"

namespace warpsan {
namespace {

namespace fs = std::filesystem;

class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
    flock(descriptor_, LOCK_EX);
  }
  ~FolderLock() { close(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace

Job::News Job::update(const Report& own, const ReportFiles& files, const TextStyle& style) const {
  const FolderLock lock(member_.folder);
  std::vector<Report> ranks = read_rank_reports(member_.folder, member_.ranks);
  Report known = merge_ranks(ranks);
  ranks[member_.rank] = own;
  Report merged = merge_ranks(ranks);
  merged.seed = own.seed;
  merged.strict = own.strict;

  News news;
  news.status = merged.exit_status(0);
  std::error_code error;
  // The folder is gone if another rank has ended the job. Then only what is newest can be new.
  if (!fs::exists(member_.folder, error)) {
    if (own.ending == Ending::running && !merged.entries().empty())
      news.text =
          render_text(merged.entries().back(), merged.severity(merged.entries().back()), style) + "\n";
    return news;
  }
  for (const Entry& entry : merged.entries())
    if (known.merge(entry)) news.text += render_text(entry, merged.severity(entry), style) + "\n";

  const bool are_others_running = std::ranges::count(ranks, Ending::running, &Report::ending) > 0;
  const bool ends_job = own.ending != Ending::running && (!are_others_running || !member_.is_finalized());
  if (!ends_job)
    merged.ending = Ending::running;
  else if (merged.ending == Ending::running)
    merged.ending = news.status != 0 ? Ending::exited : Ending::crashed;
  news.is_saved = files.write(merged);
  if (!ends_job) {
    const fs::path file = rank_report_file(member_.folder, member_.rank), draft = file.string() + ".new";
    std::ofstream(draft) << render_json(own);
    rename(draft, file, error);
    return news;
  }
  if (merged.profile) news.text += render_profile(*merged.profile, style.source_folder);
  if (!merged.entries().empty() || !merged.suppressed().empty() || !merged.notes.empty() ||
      merged.ending != Ending::exited)
    news.text += render_summary(merged, style, fmt::format(" on {} ranks", member_.ranks));
  fs::remove_all(member_.folder, error);
  return news;
}

void Job::end_others(int status) const {
  if (status != 0 && !member_.is_finalized()) member_.abort(status);
}

}  // namespace warpsan
