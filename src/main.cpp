#include <exception>
#include <new>

#include "base/error.hpp"
#include "base/temporaries.hpp"
#include "cli/command_line.hpp"
#include "cli/console.hpp"

int main(int count, char** arguments) {
  using namespace meshkiln;
  try {
    std::set_terminate(failAtOnce);
    removeTemporariesOnSignal();
    return runCommandLine(count, arguments);
  } catch (const InputError& error) {
    printError(error.what());
    return kStatusBadInput;
  } catch (const std::bad_alloc&) {
    printError("out of memory; use smaller chunks (--chunk) or fewer threads (-j)");
  } catch (const std::exception& error) {
    printError(error.what());
  }
  return kStatusFailed;
}
