#include "valgrind/tool/paths.h"

#include "valgrind/tool/kernel_state.h"
#include "valgrind/tool/table.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_vki.h>

enum { MOST_LINKS = 40 }; /* as in the kernel */

/* A path with no link, "." or ".." in it. The root is empty. Inode numbers would not do: a task's
 * new file often gets the number of one that another task has removed. */
typedef struct {
    HChar text[2 * VKI_PATH_MAX];
    SizeT length;
    UInt links;
} Path;

SizeT paths_string_size(Addr string)
{
    for (Addr at = string;; at++) {
        if ((at == string || VG_IS_PAGE_ALIGNED(at)) &&
            !VG_(am_is_valid_for_client)(at, 1, VKI_PROT_READ))
            return 0;
        if (!*(const HChar *)at)
            return at - string + 1;
    }
}

static UWord hash_of(const Path *path)
{
    UWord hash = 1;
    for (SizeT i = 0; i < path->length; i++)
        hash = table_mix(hash, path->text[i]);
    return hash;
}

static void go_up(Path *path)
{
    while (path->length && path->text[--path->length] != '/')
        continue;
    path->text[path->length] = 0;
}

static void walk(Path *path, const HChar *rest, Bool follows_last);

static void follow_link(Path *path)
{
    HChar *target = VG_(calloc)("threadcast", VKI_PATH_MAX + 1, 1);
    if (VG_(readlink)(path->text, target, VKI_PATH_MAX) > 0 && path->links++ < MOST_LINKS) {
        go_up(path);
        walk(path, target, True);
    }
    VG_(free)(target);
}

/* Reads each name on the way, as the kernel does. */
static void walk(Path *path, const HChar *rest, Bool follows_last)
{
    if (*rest == '/')
        path->text[path->length = 0] = 0;
    while (*rest) {
        SizeT length = VG_(strcspn)(rest, "/");
        if (length == 2 && VG_STREQN(2, rest, "..")) {
            go_up(path);
        } else if (length > (*rest == '.') && path->length + length + 1 < sizeof path->text) {
            path->text[path->length++] = '/';
            VG_(memcpy)(path->text + path->length, rest, length);
            path->text[path->length += length] = 0;
            kernel_state_use(kernel_state(STATE_NAME, hash_of(path)), False);
            if (rest[length] || follows_last)
                follow_link(path);
        }
        rest += length + (rest[length] == '/');
    }
}

/* Listings of a directory do not conflict with each other, nor do changes to different entries. So
 * each reads a byte for its own kind, and changes the other kind's once tasks have used that. */
static void use_directory(const Path *path, StateKind own, StateKind other)
{
    UWord hash = hash_of(path);
    kernel_state_use(kernel_state(own, hash), False);
    if (kernel_state_is_used(kernel_state(other, hash)))
        kernel_state_use(kernel_state(other, hash), True);
}

static void apply(Path *path, UInt effects)
{
    struct vg_stat status;
    HChar target;
    Bool is_there = !sr_isError(VG_(stat)(path->text, &status));
    if (is_there && VKI_S_ISCHR(status.mode)) /* any task may open /dev/null for writing */
        effects &= ~PATH_CHANGES;
    is_there = is_there || VG_(readlink)(path->text, &target, 1) > 0;
    Bool changes_entry = (effects & (is_there ? PATH_REMOVES : PATH_CREATES)) != 0;
    if (changes_entry || effects & PATH_CHANGES)
        kernel_state_use(kernel_state(STATE_NAME, hash_of(path)), True);
    if (effects & PATH_LISTS)
        use_directory(path, STATE_LISTED, STATE_ENTRIES_CHANGED);
    if (changes_entry && !is_there)
        kernel_state_use(kernel_state(STATE_UMASK, 0), False);
    if (changes_entry) {
        go_up(path);
        use_directory(path, STATE_ENTRIES_CHANGED, STATE_LISTED);
    }
}

void paths_use(Int directory, Addr address, UInt effects)
{
    if (address && !paths_string_size(address))
        return;
    const HChar *name = address ? (const HChar *)address : "";
    static Path path;
    HChar start[32] = "/proc/self/cwd";
    path.links = 0;
    if (*name != '/') {
        Bool is_working = directory == VKI_AT_FDCWD;
        if (!is_working)
            VG_(sprintf)(start, "/proc/self/fd/%d", directory);
        kernel_state_use(is_working ? kernel_state(STATE_WORKING_DIRECTORY, 0)
                                    : kernel_state(STATE_DESCRIPTOR, directory),
                         False);
        walk(&path, start, True);
    }
    walk(&path, name, !(effects & PATH_NO_FOLLOW));
    if (effects & ~PATH_NO_FOLLOW)
        apply(&path, effects);
}
