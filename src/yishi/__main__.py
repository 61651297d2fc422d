from yishi.cli import main

raise SystemExit(main())
