#include "lib/run/trial/same_input.h"

#include "lib/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe that ends within these limits is known in full before any run, as `echo 5 |` is. */
enum { PATIENCE_MICROSECONDS = 200000, MOST_BYTES_AHEAD = 16 << 20 };

enum { CHUNK_BYTES = 1 << 16 };

struct TcSameInput {
    int file;         /* a regular one, or what the pipe has brought so far; -1 for no input */
    int source;       /* the pipe, until it ends */
    gboolean is_pipe; /* a program may tell, so it stays one */
    off_t start, kept, fed;
    int reader, writer; /* of the present run */
    char *digest;
};

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

void tc_same_input_free(TcSameInput *input)
{
    tc_same_input_end(input);
    close_if_open(&input->file);
    close_if_open(&input->source);
    g_free(input->digest);
    g_free(input);
}

static gboolean take_from_pipe(TcSameInput *input, GError **error)
{
    char chunk[CHUNK_BYTES];
    ssize_t count = read(input->source, chunk, sizeof chunk);
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN))
        close_if_open(&input->source);
    for (ssize_t done = 0, written; done < count; done += written, input->kept += written)
        if ((written = pwrite(input->file, chunk + done, count - done, input->kept)) < 0)
            return tc_fail_with_errno(error, errno, "the copy of standard input");
    return TRUE;
}

static char *digest_of_contents(int file, off_t start)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    guchar chunk[CHUNK_BYTES];
    for (ssize_t count; (count = pread(file, chunk, sizeof chunk, start)) > 0; start += count)
        g_checksum_update(sum, chunk, count);
    return g_strdup(g_checksum_get_string(sum));
}

static gboolean keep_pipe(TcSameInput *input, const char *scratch, GError **error)
{
    g_autofree char *path = g_build_filename(scratch, "input", NULL);
    input->is_pipe = TRUE;
    input->file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (input->file < 0)
        return tc_fail_with_errno(error, errno, path);
    unlink(path);
    gint64 deadline = g_get_monotonic_time() + PATIENCE_MICROSECONDS;
    while (input->source >= 0 && input->kept < MOST_BYTES_AHEAD &&
           poll(&(struct pollfd){.fd = input->source, .events = POLLIN}, 1,
                MAX(deadline - g_get_monotonic_time(), 0) / 1000) > 0)
        if (!take_from_pipe(input, error))
            return FALSE;
    input->digest = input->source < 0 ? digest_of_contents(input->file, 0) : g_uuid_string_random();
    return TRUE;
}

TcSameInput *tc_same_input_new(const char *path, const char *scratch, GError **error)
{
    int given = path ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
    struct stat status = {0};
    if (given >= 0)
        fstat(given, &status);
    if (path && (given < 0 || S_ISDIR(status.st_mode))) {
        tc_fail_with_errno(error, given < 0 ? errno : EISDIR, path);
        close_if_open(&given);
        return NULL;
    }
    TcSameInput *input = g_new(TcSameInput, 1);
    *input = (TcSameInput){.file = -1, .source = -1, .reader = -1, .writer = -1};
    if (S_ISREG(status.st_mode)) {
        input->file = given;
        input->start = lseek(given, 0, SEEK_CUR);
        /* The shell makes a new file for each here-document, so only its contents say the same. */
        input->digest = status.st_size <= MOST_BYTES_AHEAD
                            ? digest_of_contents(given, input->start)
                            : g_strdup_printf("%jd %jd %jd.%ld", (intmax_t)input->start,
                                              (intmax_t)status.st_size, (intmax_t)status.st_mtime,
                                              status.st_mtim.tv_nsec);
    } else if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
        input->source = given;
        if (!keep_pipe(input, scratch, error))
            g_clear_pointer(&input, tc_same_input_free);
    } else {
        close_if_open(&given);
        input->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, "", 0);
    }
    return input;
}

const char *tc_same_input_digest(const TcSameInput *input)
{
    return input->digest;
}

static void close_if_all_fed(TcSameInput *input)
{
    if (input->source < 0 && input->fed == input->kept)
        close_if_open(&input->writer);
}

int tc_same_input_begin(TcSameInput *input, GError **error)
{
    int ends[2];
    if (input->file < 0) {
        input->reader = open("/dev/null", O_RDONLY | O_CLOEXEC);
    } else if (!input->is_pipe) {
        /* Opened anew, it is read-only and has an offset of its own. */
        g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", input->file);
        if ((input->reader = open(path, O_RDONLY | O_CLOEXEC)) < 0)
            input->reader = fcntl(input->file, F_DUPFD_CLOEXEC, 3);
        if (input->reader >= 0)
            lseek(input->reader, input->start, SEEK_SET);
    } else if (pipe2(ends, O_CLOEXEC) == 0) {
        /* The reader stays open here too, so feeding never raises SIGPIPE. */
        input->reader = ends[0];
        input->writer = ends[1];
        input->fed = 0;
        fcntl(input->writer, F_SETFL, O_NONBLOCK);
        close_if_all_fed(input);
    }
    if (input->reader < 0)
        tc_fail_with_errno(error, errno, "standard input");
    return input->reader;
}

void tc_same_input_end(TcSameInput *input)
{
    close_if_open(&input->reader);
    close_if_open(&input->writer);
}

struct pollfd tc_same_input_awaited(const TcSameInput *input)
{
    return input->writer < 0 || input->fed < input->kept
               ? (struct pollfd){.fd = input->writer, .events = POLLOUT}
               : (struct pollfd){.fd = input->source, .events = POLLIN};
}

gboolean tc_same_input_feed(TcSameInput *input, GError **error)
{
    if (input->fed < input->kept) {
        char chunk[CHUNK_BYTES];
        ssize_t count = pread(input->file, chunk, sizeof chunk, input->fed);
        if (count <= 0)
            return tc_fail_with_errno(error, count ? errno : EIO, "the copy of standard input");
        count = write(input->writer, chunk, count);
        input->fed += MAX(count, 0);
    } else if (!take_from_pipe(input, error)) {
        return FALSE;
    }
    close_if_all_fed(input);
    return TRUE;
}
