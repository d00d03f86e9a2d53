// Stands between the binary and the C library, and strikes the calls that a FaultRecord names.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdarg>
#include <cstdlib>

#include "faults/fault.hpp"

using namespace meshkiln::test;
using Effect = Fault::Effect;

namespace {

FaultRecord* record = nullptr;

[[gnu::constructor]] void attach() {
  const char* const number = std::getenv(kFaultRecordVariable);
  if (number == nullptr) std::abort();
  void* const memory =
      mmap(nullptr, sizeof(FaultRecord), PROT_READ | PROT_WRITE, MAP_SHARED, std::atoi(number), 0);
  if (memory == MAP_FAILED) std::abort();
  record = static_cast<FaultRecord*>(memory);
  record->loaded = true;
}

std::atomic<bool>& wasWritten(int descriptor) {
  static std::array<std::atomic<bool>, 1024> written;
  return written[descriptor % written.size()];
}

template <typename Result, typename... Arguments>
Result real(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

enum class Verdict { Pass, Fail, Halve };

Verdict failWith(int code) {
  errno = code;
  return Verdict::Fail;
}

Verdict judge(unsigned kind) {
  if (record == nullptr) return Verdict::Pass;
  const Fault& fault = record->fault;
  if ((fault.unsupported & kind) != 0) return failWith(EOPNOTSUPP);
  if ((fault.calls & kind) == 0) return Verdict::Pass;
  const int since = ++record->seen - fault.nth;
  if (since < 0) return Verdict::Pass;
  if (since == 0) record->struck = kind;
  switch (fault.effect) {
    case Effect::FailOnce:
      return since == 0 ? failWith(fault.code) : Verdict::Pass;
    case Effect::FailOnward:
      return since == 0 && kind == call::kWrite ? Verdict::Halve : failWith(fault.code);
    case Effect::Stutter:
      return since % 2 == 0 ? Verdict::Halve : failWith(fault.code);
    case Effect::Signal:
      // The pause lets the thread that takes signals begin.
      if (since == 0 && kill(getpid(), fault.code) == 0) usleep(2000);
  }
  return Verdict::Pass;
}

template <typename Result = int, typename... Arguments>
Result attempt(unsigned kind, const char* name, Arguments... arguments) {
  return judge(kind) == Verdict::Fail ? -1 : real<Result>(name, arguments...);
}

template <typename... Place>
ssize_t attemptWrite(const char* name, int descriptor, const void* bytes, size_t count, Place... place) {
  const Verdict verdict = judge(call::kWrite);
  if (verdict == Verdict::Fail) return -1;
  wasWritten(descriptor) = true;
  return real<ssize_t>(name, descriptor, bytes, verdict == Verdict::Halve ? (count + 1) / 2 : count,
                       place...);
}

}  // namespace

// Under other names in C++, since the C library's headers declare and may wrap the real ones.
int faultyOpen(const char* path, int flags, ...) __asm__("open");
int faultyMkdir(const char* path, mode_t mode) __asm__("mkdir");
ssize_t faultyWrite(int descriptor, const void* bytes, size_t count) __asm__("write");
ssize_t faultyPwrite(int descriptor, const void* bytes, size_t count, off_t place) __asm__("pwrite");
ssize_t faultyPread(int descriptor, void* bytes, size_t count, off_t place) __asm__("pread");
off_t faultyLseek(int descriptor, off_t place, int whence) __asm__("lseek");
int faultyClose(int descriptor) __asm__("close");
int faultyRename(const char* from, const char* to) __asm__("rename");
int faultyLink(const char* from, const char* to) __asm__("link");
int faultyUnlink(const char* path) __asm__("unlink");
int faultyFallocate(int descriptor, int mode, off_t start, off_t count) __asm__("fallocate");
int faultyFlock(int descriptor, int operation) __asm__("flock");
int faultySetxattr(const char* path, const char* name, const void* value, size_t count,
                   int flags) __asm__("setxattr");

int faultyOpen(const char* path, int flags, ...) {
  if ((flags & O_CREAT) == 0 && (flags & O_TMPFILE) != O_TMPFILE) return real<int>("open", path, flags);
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return attempt(call::kCreate, "open", path, flags, mode);
}

int faultyMkdir(const char* path, mode_t mode) {
  return attempt(access(path, F_OK) == 0 ? 0 : call::kMakeFolder, "mkdir", path, mode);
}

ssize_t faultyWrite(int descriptor, const void* bytes, size_t count) {
  return attemptWrite("write", descriptor, bytes, count);
}

ssize_t faultyPwrite(int descriptor, const void* bytes, size_t count, off_t place) {
  return attemptWrite("pwrite", descriptor, bytes, count, place);
}

ssize_t faultyPread(int descriptor, void* bytes, size_t count, off_t place) {
  return attempt<ssize_t>(wasWritten(descriptor) ? call::kReadBack : 0, "pread", descriptor, bytes, count,
                          place);
}

off_t faultyLseek(int descriptor, off_t place, int whence) {
  return attempt<off_t>(call::kSeek, "lseek", descriptor, place, whence);
}

int faultyClose(int descriptor) {
  const bool fails = wasWritten(descriptor).exchange(false) && judge(call::kClose) == Verdict::Fail;
  const int result = real<int>("close", descriptor);  // Even a close that fails frees the descriptor.
  if (fails) errno = record->fault.code;
  return fails ? -1 : result;
}

int faultyRename(const char* from, const char* to) {
  return attempt(call::kRename, "rename", from, to);
}

int faultyLink(const char* from, const char* to) {
  return attempt(access(from, F_OK) == 0 ? call::kLink : 0, "link", from, to);
}

int faultyUnlink(const char* path) {
  return attempt(call::kUnlink, "unlink", path);
}

int faultyFallocate(int descriptor, int mode, off_t start, off_t count) {
  return attempt(call::kReserve, "fallocate", descriptor, mode, start, count);
}

int faultyFlock(int descriptor, int operation) {
  return attempt(call::kLock, "flock", descriptor, operation);
}

int faultySetxattr(const char* path, const char* name, const void* value, size_t count, int flags) {
  return attempt(call::kMark, "setxattr", path, name, value, count, flags);
}
