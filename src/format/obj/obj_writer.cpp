#include "format/obj/obj_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "format/obj/mtl_writer.hpp"
#include "format/obj/obj_lines.hpp"
#include "format/safe_names.hpp"

namespace meshkiln {
namespace {

/// Text of this size is still in the cache when it is written, and is worth a system call.
constexpr std::size_t kSliceBytes = std::size_t{192} << 10;

/// Lines of one kind, after some text of their own.
struct Run {
  std::string heading;
  ObjLine kind;
  std::size_t first;
  std::size_t count;
};

/// What one thread prints at a time.
struct Slice {
  std::vector<Run> runs;
  std::size_t typicalBytes = 0;
  std::size_t mostBytes = 0;
};

std::vector<Slice> sliced(std::vector<Run> runs, const ObjLines& lines) {
  std::vector<Slice> slices(1);
  for (Run& rest : runs) {
    const LineLength length = lines.length(rest.kind);
    while (rest.count > 0) {
      if (slices.back().typicalBytes >= kSliceBytes) slices.emplace_back();
      Slice& slice = slices.back();
      const std::size_t count = std::min(rest.count, (kSliceBytes - slice.typicalBytes) / length.typical + 1);
      slice.typicalBytes += count * length.typical;
      slice.mostBytes += count * length.most + rest.heading.size();
      slice.runs.push_back({std::exchange(rest.heading, {}), rest.kind, rest.first, count});
      rest.first += count;
      rest.count -= count;
    }
  }
  return slices;
}

/// The text of one slice. There is room for the longest numbers, but only what is used is ever touched.
class SliceText {
 public:
  void print(const Slice& slice, const ObjLines& lines) {
    if (capacity_ < slice.mostBytes + kPrintSlack) {
      capacity_ = std::bit_ceil(slice.mostBytes + kPrintSlack);
      bytes_ = std::make_unique_for_overwrite<Bytes>(capacity_);
    }
    end_ = bytes_.get();
    for (const Run& run : slice.runs) {
      end_ = lines.print(std::ranges::copy(run.heading, end_).out, run.kind, run.first, run.count);
    }
  }

  std::string_view view() const { return {bytes_.get(), end_}; }

 private:
  using Bytes = char[];  // NOLINT(modernize-avoid-c-arrays): a container would fill all of it with zeros.
  std::unique_ptr<Bytes> bytes_;
  std::size_t capacity_ = 0;
  char* end_ = nullptr;
};

class ObjWriter final : public MeshWriter {
 public:
  explicit ObjWriter(const WriterContext& context)
      : context_(context), file_(context.files.main()), texts_(context.workers.slots()) {
    file_.expect(context.outline.leastBytes);
    file_.write(fmt::format("# {}\n", context.generator));
  }

  void add(const Mesh& mesh, const Bounds& /*bounds*/) override {
    if (!materials_ && mesh.submeshes.front().material && !context_.files.standsAlone()) startMaterials();
    const ObjLines lines(mesh, next_, context_.precision);
    const std::vector<Slice> slices = sliced(runsOf(mesh), lines);
    context_.workers.inOrder(
        slices.size(),
        {.produce = [&](std::size_t index, std::size_t slot) { texts_[slot].print(slices[index], lines); },
         .consume = [&](std::size_t, std::size_t slot) { file_.write(texts_[slot].view()); }});
    next_.position += mesh.positions.size();
    next_.uv += mesh.uvs.size();
    next_.normal += mesh.normals.size();
  }

  void finish() override {
    if (next_.position == ObjNumbering().position) refuseEmptyFile(context_.files);
  }

 private:
  void startMaterials() {
    materials_.emplace(context_);
    file_.write(fmt::format("mtllib {}\n", materials_->fileName()));
  }

  /// Importers split a file at different statements, so every object has `o`, `g` and `usemtl`.
  std::vector<Run> runsOf(const Mesh& mesh) {
    std::vector<Run> runs{
        {fmt::format("o {}\n", safeLine(mesh.name)), ObjLine::Position, 0, mesh.positions.size()},
        {{}, ObjLine::Uv, 0, mesh.uvs.size()},
        {{}, ObjLine::Normal, 0, mesh.normals.size()}};
    const std::size_t corners = cornersOf(mesh.topology);
    std::string heading = fmt::format("g {}\n", safeWord(mesh.name));
    for (const Submesh& submesh : mesh.submeshes) {
      if (const Material* material = submesh.material.get(); material != nullptr && materials_)
        heading += fmt::format("usemtl {}\n", materials_->use(*material, textureOn(mesh, *material)));
      runs.push_back(
          {std::exchange(heading, {}), ObjLine::Element, submesh.first / corners, submesh.count / corners});
    }
    return runs;
  }

  WriterContext context_;
  OutputFile& file_;
  std::vector<SliceText> texts_;  // One for each of the workers' slots.
  std::optional<MtlWriter> materials_;
  ObjNumbering next_;
};

}  // namespace

std::unique_ptr<MeshWriter> startObjWriter(const WriterContext& context) {
  return std::make_unique<ObjWriter>(context);
}

std::uint64_t leastObjBytes(const Content& content) {
  const auto bytesIf = [](bool present, std::string_view shortest) { return present ? shortest.size() : 0; };
  const std::uint64_t perVertex = bytesIf(true, "v 0 0 0\n") + bytesIf(content.colors, " 0 0 0") +
                                  bytesIf(content.uvs, "vt 0 0\n") + bytesIf(content.normals, "vn 0 0 1\n");
  // A corner is at least " 1", and at most four of them share a keyword and a line's end.
  return content.meshes * bytesIf(true, "o a\ng a\n") + content.vertices * perVertex +
         content.indices * 5 / 2;
}

}  // namespace meshkiln
