#pragma once

// What a test and the injector in the binary share.

#include <atomic>
#include <cerrno>

namespace meshkiln::test {

/// The system calls that can be struck, as bits.
namespace call {
inline constexpr unsigned kCreate = 1U << 0;  // open, with O_CREAT.
inline constexpr unsigned kMakeFolder = 1U << 1;
inline constexpr unsigned kWrite = 1U << 2;
inline constexpr unsigned kSeek = 1U << 3;
inline constexpr unsigned kReadBack = 1U << 4;  // pread, of what was written.
inline constexpr unsigned kClose = 1U << 5;     // Of what was written.
inline constexpr unsigned kRename = 1U << 6;
inline constexpr unsigned kLink = 1U << 7;
inline constexpr unsigned kReserve = 1U << 8;
inline constexpr unsigned kMark = 1U << 9;  // setxattr.
inline constexpr unsigned kLock = 1U << 10;
inline constexpr unsigned kUnlink = 1U << 11;
inline constexpr unsigned kAny = ~0U;
}  // namespace call

struct Fault {
  enum class Effect {
    FailOnce,
    FailOnward,  // If it starts at a write, that takes half its bytes, as on a disk that fills.
    Stutter,     // From then on, writes are cut short and interrupted in turn.
    Signal,      // Just before the call.
  };

  unsigned calls = 0;
  Effect effect = Effect::FailOnce;
  int code = EIO;            // The error, or the signal.
  unsigned unsupported = 0;  // Calls that always fail, as on a simpler file system.
  int nth = 1;               // Among `calls`.
};

/// Lies in memory that both processes map, so that it outlasts a SIGKILL.
struct FaultRecord {
  Fault fault;
  std::atomic<bool> loaded = false;
  std::atomic<int> seen = 0;
  std::atomic<unsigned> struck = 0;  // The kind of the Nth call, once it has come.
};

/// Holds the number of the descriptor to map.
inline constexpr const char* kFaultRecordVariable = "FAULT_RECORD";

}  // namespace meshkiln::test
