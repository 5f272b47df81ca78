/* `nova complete`, which the shells' completion scripts call. */
#pragma once

/* `words` are those after `nova`, up to and with the one that is being typed. Prints what that one may
 * become, a word on each line. With none, the shell offers files. */
void completion_print(int count, char **words);
