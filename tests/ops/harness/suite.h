#pragma once

namespace foothill::test {

// Starts the runtime and runs the program's tests, to which those of the rows are added on request.
// Returns the exit status. Besides GoogleTest's flags it takes these:
//
//   --cases=N       Each test of a row makes at most N calls, which are a seeded sample.
//   --exhaustive    Every row gets all cases of the derived tests.
//   --digests       Prints a hash of the outputs of each test of a row, and checks no values.
//   --float-mode=N  The rows make their calls in this FloatMode.
int RunTests(int argc, char** argv, bool with_rows);

}  // namespace foothill::test
