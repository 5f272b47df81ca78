/* `nova audit report`. */
#pragma once

/* `argv[0]` is `report`. Returns the exit status. */
int audit_report_main(int argc, char **argv);
