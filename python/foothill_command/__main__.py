import sys

from foothill_command.main import main

sys.exit(main())
