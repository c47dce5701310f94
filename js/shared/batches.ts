// How the viewer's server and its page pass many small logs in one response.

/** The most files that one batch covers. */
export const BATCH_FILES = 64;

/** A larger file is left out of its batch, and is read in pieces. */
export const SMALL_FILE_BYTES = 1 << 19;

/** The header that lists, as JSON, the size of each file in the body. A file that was left out has `null`. */
export const SIZES_HEADER = "File-Sizes";
