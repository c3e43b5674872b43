name: gatehouse
description: Asks the Gatehouse server about every tool call of a hosted run.
