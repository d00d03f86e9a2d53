#include <exception>
#include <new>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/temporaries.hpp"
#include "cli/command_line.hpp"
#include "cli/console.hpp"

int main(int count, char** arguments) {
  using namespace meshkiln;
  try {
    reserveStandardStreams();
    std::set_terminate(failAtOnce);
    removeTemporariesOnSignal();
    return runCommandLine(count, arguments);
  } catch (const InputError& error) {
    printError(error.what());
    return kStatusBadInput;
  } catch (const std::bad_alloc&) {
    printError(kOutOfMemory);
  } catch (const std::exception& error) {
    printError(error.what());
  }
  return kStatusFailed;
}
