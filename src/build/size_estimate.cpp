#include "build/size_estimate.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "build/size_bounds.hpp"

namespace meshkiln {

SizeEstimate estimateFileSize(SampleBytes bytes, std::size_t sampled, std::size_t chunks) {
  std::vector<std::uint64_t>& sizes = bytes.chunks;
  const auto header = static_cast<double>(bytes.header);
  if (sizes.size() < 2) return {header, header};
  // The first also brings what all chunks share, such as a texture.
  sizes.erase(sizes.begin());
  const auto count = static_cast<double>(sampled - 1);
  const double scale = static_cast<double>(chunks) / count;

  // Chance may have put too many large chunks in the sample. Of its k largest, doubt as many as the lesser of
  // two bounds allows: Dvoretzky, Kiefer and Wolfowitz's, or three standard deviations of a Poisson count.
  constexpr double kLogOfThousand = 6.91;
  const auto trusted = [&](std::size_t largest) {
    const auto k = static_cast<double>(largest);
    return std::max(0.0, k - std::min(std::sqrt(count * kLogOfThousand / 2), 3 * std::sqrt(k)));
  };
  std::ranges::sort(sizes, std::greater());
  SizeEstimate estimate{header, header};
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    const double scaled = static_cast<double>(sizes[k]) * scale;
    estimate.likely += scaled;
    estimate.least += scaled * (trusted(k + 1) - trusted(k));
  }
  return estimate;
}

void checkEstimatedSize(const Job& job, const Plan& plan,
                        const std::function<SampleBytes(const Plan&)>& measure) {
  // With fewer chunks, a sample is much of the run.
  constexpr std::size_t kFewestChunks = 32, kLargestSample = 1024;
  const Format& format = job.format();
  const std::size_t chunks = plan.chunks().size();
  if (format.maxBytes == 0 || chunks < kFewestChunks || maxBytesInOneFile(job, plan) <= format.maxBytes)
    return;
  // To reach a sample of such a heightmap, all of it would be decoded once more.
  const auto& terrain = job.scene.terrain;
  if (!job.options.dryRun && terrain && terrain->heightmap && terrain->heightmap->readsOnlyInOrder()) return;

  const auto limit = static_cast<double>(format.maxBytes);
  const std::size_t most = std::min(chunks / 4, kLargestSample);
  std::size_t sampled = std::min<std::size_t>(chunks / 16, 16);
  SizeEstimate estimate = estimateFileSize(measure(plan.sample(sampled)), sampled, chunks);
  // A larger sample can prove a file too large unless it is near the limit. It also costs a vast world next
  // to nothing, and finds land that the first one missed.
  const auto isWorthMore = [&] { return estimate.likely > 1.25 * limit || 4 * sampled <= chunks / 64; };
  while (estimate.least <= limit && sampled < most && isWorthMore()) {
    sampled = std::min(4 * sampled, most);
    estimate = estimateFileSize(measure(plan.sample(sampled)), sampled, chunks);
  }
  if (estimate.likely <= limit) return;
  const std::string excess = fmt::format(
      "{}: needs a file of about {}, and one in {} format must stay under {} GiB; write a folder (-o DIR/) "
      "or a .gltf",
      job.config.placeOfSize(), byteSize(estimate.likely), format.extension, (format.maxBytes + 1) >> 30);
  if (estimate.least > limit) throw InputError("{}", excess);
  // It may yet fit. A real run finds out, and stops as soon as it passes the limit.
  if (job.options.dryRun) job.options.warn(excess);
}

}  // namespace meshkiln
