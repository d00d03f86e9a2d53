#include <cstdint>
#include <fstream>

#include "base/encoding.hpp"
#include "base/read_file.hpp"
#include "base/text.hpp"
#include "raster/bare_samples.hpp"

namespace meshkiln {
namespace {

constexpr int kEnd = std::filebuf::traits_type::eof();

bool isSpace(int letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

/// The whole numbers of a PGM or PPM file, between spaces and comments.
class Numbers {
 public:
  explicit Numbers(const std::filesystem::path& path)
      : name_(path.string()), encoding_(encodingOf(readFile(path, 4))) {
    if (file_.open(path, std::ios::in | std::ios::binary) == nullptr) {
      throw InputError("{}: cannot read; name a readable file", name_);
    }
    file_.pubseekpos(static_cast<std::streamoff>(encoding_.markBytes));
    advance();
    kind_ = advance();
    advance();
    if (encoding_.unitBytes > 1 && !isText()) {
      throw InputError(
          "{}: binary samples were saved as UTF-16 text, which damages them; export it again, not through "
          "PowerShell's >",
          name_);
    }
  }

  bool isText() const { return kind_ == '2' || kind_ == '3'; }
  int channels() const { return kind_ == '3' || kind_ == '6' ? 3 : 1; }
  /// The offset in the file of the byte that ended the latest number.
  std::uint64_t offset() const {
    return encoding_.markBytes + (lettersBefore_ + next_ - 1) * encoding_.unitBytes;
  }

  /// The next number, which is at most `largest`. The byte that ends it is left unread.
  int next(int largest) {
    int letter = skipSpace();
    if (letter == kEnd) throw InputError("{}: truncated: it ends at line {}; get a whole copy", name_, line_);
    std::int64_t number = 0;
    for (; letter >= '0' && letter <= '9'; letter = advance()) {
      number = number * 10 + (letter - '0');
      if (number > largest)
        throw InputError("{}: line {}: a number is above {}; export it again", name_, line_, largest);
    }
    if (letter != kEnd && letter != '#' && letter != kDosEnd && !isSpace(letter)) {
      throw InputError("{}: line {}: unexpected \"{}\"; write whole numbers from 0 with spaces between them",
                       name_, line_, printable(std::string(1, static_cast<char>(letter))));
    }
    return static_cast<int>(number);
  }

  void requireEnd() {
    if (skipSpace() == kEnd) return;
    throw InputError("{}: line {}: there is more than the header promises; correct its width and height",
                     name_, line_);
  }

 private:
  static constexpr int kDosEnd = 0x1a;

  int advance() {
    if (next_ == piece_.size()) {
      lettersBefore_ += next_;
      next_ = 0;
      piece_.resize(std::size_t{1} << 14);
      piece_.resize(file_.sgetn(piece_.data(), std::ssize(piece_)));
      piece_ = narrowed(piece_, encoding_);
      if (piece_.empty()) return letter_ = kEnd;
    }
    return letter_ = static_cast<unsigned char>(piece_[next_++]);
  }

  int skipSpace() {
    bool inComment = false;
    for (int letter = letter_;; letter = advance()) {
      if (letter == '\n') ++line_;
      inComment = letter == '#' || (inComment && letter != '\n' && letter != '\r');
      if (letter == kEnd || letter == kDosEnd) return kEnd;
      if (!inComment && !isSpace(letter)) return letter;
    }
  }

  std::string name_;
  Encoding encoding_;
  std::filebuf file_;
  std::string piece_;
  std::size_t next_ = 0;             // In `piece_`.
  std::uint64_t lettersBefore_ = 0;  // Before `piece_`.
  int letter_ = kEnd;
  int kind_ = 0;  // The digit after the P.
  std::uint64_t line_ = 1;
};

BareSamples readHeader(Numbers& numbers, const std::filesystem::path& path) {
  BareSamples samples{.path = path, .channels = numbers.channels()};
  samples.columns = numbers.next(1 << 30);
  samples.rows = numbers.next(1 << 30);
  samples.largestCode = numbers.next(65535);
  if (samples.largestCode == 0)
    throw InputError("{}: the header's largest value is 0; export it again", path.string());
  samples.type = samples.largestCode < 256 ? RawType::U8 : RawType::U16Be;
  return samples;
}

class TextRows : public RasterReader {
 public:
  TextRows(const BareSamples& header, const Region& window)
      : numbers_(header.path), header_(header), window_(window) {
    readHeader(numbers_, header.path);
  }

  void read(int row, std::span<float> codes) override {
    skipTo(row, window_.column);
    for (float& code : codes) code = static_cast<float>(next());
  }

  void finish() override {
    skipTo(header_.rows, 0);
    numbers_.requireEnd();
  }

 private:
  int next() {
    ++taken_;
    return numbers_.next(static_cast<int>(header_.largestCode));
  }

  void skipTo(std::uint64_t row, int column) {
    while (taken_ < (row * header_.columns + column) * header_.channels) next();
  }

  Numbers numbers_;
  BareSamples header_;
  Region window_;
  std::uint64_t taken_ = 0;
};

/// One space follows the header, or from a Windows program two, which only the length can tell.
void findBinaryStart(std::uint64_t spare, BareSamples& samples) {
  std::filebuf file;
  file.open(samples.path, std::ios::in | std::ios::binary);
  file.pubseekpos(static_cast<std::streamoff>(samples.start - 1));
  const int first = file.sbumpc();
  if (first == '\r' && file.sgetc() == '\n' && spare > 0) {
    ++samples.start;
    --spare;
  }
  file.pubseekoff(-static_cast<std::streamoff>(spare), std::ios::end);
  const int after = file.sgetc();  // A line break, or a further image, does no harm.
  if (!isSpace(first) || (spare > 0 && after != 'P' && !(spare <= 2 && isSpace(after)))) {
    throw InputError("{}: its length does not fit its header; export it again", samples.path.string());
  }
}

}  // namespace

Raster openNetpbmRaster(const std::filesystem::path& path) {
  Numbers numbers(path);
  BareSamples samples = readHeader(numbers, path);
  samples.start = numbers.offset() + (numbers.isText() ? 0 : 1);
  const std::uint64_t count = std::uint64_t{1} * samples.columns * samples.rows * samples.channels;
  const std::uint64_t least = samples.start + count * (numbers.isText() ? 2 : bytesOfSample(samples.type));
  const std::uint64_t length = file_size(path);
  if (length < least) {
    throw InputError("{}: truncated: {} bytes cannot hold {} x {} samples; get a whole copy", path.string(),
                     withCommas(length), samples.columns, samples.rows);
  }
  if (!numbers.isText()) {
    findBinaryStart(length - least, samples);
    Raster binary = rasterOf(samples);
    binary.mayHaveWorldFile = true;
    return binary;
  }
  Raster raster = rasterOf(samples);
  raster.access = Raster::Access::Sequential;
  raster.isCostly = true;
  raster.openReader = [samples](const Region& window) { return std::make_unique<TextRows>(samples, window); };
  return raster;
}

}  // namespace meshkiln
