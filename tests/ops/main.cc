#include "harness/suite.h"

int main(int argc, char** argv) { return foothill::test::RunTests(argc, argv, true); }
