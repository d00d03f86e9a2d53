#include "build/batch.hpp"

#include <map>
#include <mutex>

#include "base/machine.hpp"
#include "mesh/cube.hpp"
#include "target/read_manifest.hpp"

namespace meshkiln {
namespace {

/// Runs `action`, keeping its warnings and its failure in `outcome`.
template <typename Action>
void attempt(BatchOutcome& outcome, Action action) {
  try {
    action([&outcome](const std::string& warning) { outcome.warnings.push_back(warning); });
  } catch (const InputError& error) {
    outcome.failure = error.what();
    outcome.badInput = true;
  } catch (const std::bad_alloc&) {
    outcome.failure = kOutOfMemory;
  } catch (const std::exception& error) {
    outcome.failure = error.what();
  }
}

/// A preset, and in a sweep one of its seeds.
struct BatchJob {
  const std::string* preset;
  const PresetDraft* draft;
  std::optional<std::uint64_t> seed;

  std::string name() const { return seed ? fmt::format("{}_s{}", draft->name(), *seed) : draft->name(); }
  std::string label() const { return seed ? fmt::format("{} with seed {}", *preset, *seed) : *preset; }
};

/// The names that the job's files have, or start with.
std::vector<std::string> namesClaimedBy(const BatchJob& job, bool split) {
  const std::string name = job.name();
  const std::string extension = job.draft->extension();
  if (!split) {
    std::vector names{fmt::format("{}.{}", name, extension)};
    if (job.draft->hasColliderFile()) names.push_back(fmt::format("{}_collider.{}", name, extension));
    return names;
  }
  std::vector names{manifestName(name), fmt::format("{}_0_0.{}", name, extension)};
  if (job.draft->type() != ShapeType::Cube) return names;
  for (const std::string_view face : kFaceNames)
    names.push_back(fmt::format("{}_{}_0_0.{}", name, face, extension));
  return names;
}

[[noreturn]] void refuseClash(const BatchJob& one, const BatchJob& other, const std::filesystem::path& path) {
  throw InputError("{} and {}: both would write {}; give one another name", one.label(), other.label(),
                   path.string());
}

void checkNoneCollide(const std::vector<BatchJob>& jobs, const BatchRequest& request) {
  std::map<std::string, const BatchJob*> owners;
  for (const BatchJob& job : jobs) {
    for (const std::string& name : namesClaimedBy(job, request.split)) {
      const BatchJob* const owner = owners.emplace(name, &job).first->second;
      if (owner != &job) refuseClash(*owner, job, request.folder / name);
    }
  }
}

/// A texture's file is named after its job and its source, so a clash shows only once the source is read.
class TextureOwners {
 public:
  void claim(const std::filesystem::path& path, const BatchJob& job) {
    const std::scoped_lock held(mutex_);
    const BatchJob* const owner = owners_.emplace(path, &job).first->second;
    if (owner != &job) refuseClash(*owner, job, path);
  }

 private:
  std::mutex mutex_;
  std::map<std::filesystem::path, const BatchJob*> owners_;
};

BatchOutcome runJob(const BatchJob& job, const BatchRequest& batch, RunOptions options,
                    TextureOwners& textures, Workers& workers) {
  BatchOutcome outcome{job.label()};
  Request request{.type = job.draft->type(), .reported = options.report != nullptr};
  request.destination =
      batch.split ? Destination{Destination::Kind::Folder, batch.folder}
                  : Destination{Destination::Kind::File,
                                batch.folder / fmt::format("{}.{}", job.name(), job.draft->extension())};
  if (job.seed) request.overrides = {{"seed", std::to_string(*job.seed)}, {"name", job.name()}};
  options.progress = nullptr;
  options.keepEqual = true;
  options.vetTexture = [&](const std::filesystem::path& path) { textures.claim(path, job); };
  if (options.report) options.report = [&](std::string_view text) { outcome.report += text; };
  attempt(outcome, [&](const Warn& warn) {
    options.warn = warn;
    const Preset preset = job.draft->finish(request, workers, warn);
    outcome.rule = ruleFor(preset, options);
    outcome.summary = run(preset, options, workers);
  });
  return outcome;
}

}  // namespace

void runBatch(const BatchRequest& request, const RunOptions& options, Workers& workers,
              const std::function<void(const BatchOutcome&)>& take) {
  std::vector<std::optional<PresetDraft>> drafts(request.presets.size());
  std::vector<BatchOutcome> outcomes(workers.slots());
  std::vector<BatchJob> jobs;
  const auto read = [&](std::size_t index, std::size_t slot) {
    outcomes[slot] = {request.presets[index]};
    attempt(outcomes[slot], [&](const Warn& warn) {
      drafts[index].emplace(Request{{}, request.presets[index], request.overrides}, warn);
    });
  };
  const auto list = [&](std::size_t index, std::size_t slot) {
    if (!drafts[index]) return take(outcomes[slot]);
    for (const std::string& warning : outcomes[slot].warnings) options.warn(warning);
    for (std::uint64_t step = 0; step < request.seeds.value_or(SeedRange()).count; ++step) {
      jobs.push_back({&request.presets[index], &*drafts[index],
                      request.seeds ? std::optional(request.seeds->first + step) : std::nullopt});
    }
  };
  workers.inOrder(drafts.size(), {.produce = read, .consume = list});
  checkNoneCollide(jobs, request);

  // Made here, or a job that failed would remove it from under the others.
  const MadeFolders folders(options.dryRun ? "" : request.folder);
  if (!options.dryRun) removeAbandonedTemporaries(request.folder);
  if (!options.dryRun && !options.depfile.empty()) removeAbandonedTemporariesBeside(options.depfile);
  const auto shards = shardsIn(request.folder);
  RunOptions shared = options;
  shared.shardsInFolder = &shards;
  TextureOwners textures;
  const auto build = [&](std::size_t index, std::size_t slot) {
    outcomes[slot] = runJob(jobs[index], request, shared, textures, workers);
  };
  const auto report = [&](std::size_t index, std::size_t slot) {
    take(outcomes[slot]);
    if (options.progress) options.progress(index + 1, jobs.size());
  };
  workers.inOrder(jobs.size(), {.produce = build, .consume = report});
}

}  // namespace meshkiln
