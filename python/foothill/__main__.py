import sys

from foothill._command import main

sys.exit(main())
