#pragma once

// The subcommands, behind the parser. Each returns its exit status.

#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/instruction_set.hpp"
#include "preset/request.hpp"

namespace meshkiln {

/// Values stay text here: CLI11 would read 010 as 8 and -1 as 2^64 - 1.
struct BuildArguments {
  std::string preset;
  std::vector<Override> flags;
  std::vector<std::string> assignments;  // Of --set.
  std::string output;
  std::string threads;
  std::string simd;
  bool json = false;
  bool printPreset = false;
  bool quiet = false;
};

int buildCommand(ShapeType type, const BuildArguments& arguments);

int inspectCommand(const std::vector<std::string>& paths, bool json);

/// Lists the built-ins, or prints the one that is named.
int presetsCommand(const std::string& name);

/// What a run with this argument of --simd uses; an empty one means the best.
InstructionSet instructionSetFor(const std::string& simd, const Warn& warn);

}  // namespace meshkiln
