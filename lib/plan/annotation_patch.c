#include "lib/plan/annotation_patch.h"

#include "lib/base/each.h"
#include "lib/base/error.h"
#include "lib/plan/annotating.h"
#include "lib/plan/edits.h"

static gboolean locate(TcHotLoop *loop, TcCodeIndex *index, TcSourceTexts *texts, GError **error)
{
    const TcSampledCode *code = loop->code;
    const TcSourceText *text = code->id.file ? tc_source_texts_get(texts, code->id.file) : NULL;
    g_autofree char *digest = text ? tc_source_text_digest(text) : NULL;
    if (!text || g_strcmp0(digest, code->digest) != 0) {
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                    "%s %s since the survey; rebuild, and run 'threadcast survey' again",
                    code->file, text ? "has changed" : "has gone");
        return FALSE;
    }
    TcProgram *program = tc_code_index_program(index, code->module);
    if (!program)
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                    "%s has gone, and it tells how its source was compiled; build it again",
                    code->module->path);
    else if (!tc_hot_loop_locate(loop, program))
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                    "the loop at %s:%u is not in the source of %s as that is built now; run "
                    "'threadcast survey' again",
                    code->file, code->line, code->module->path);
    return program && loop->node;
}

GString *tc_annotation_patch(const GPtrArray *loops, TcCodeIndex *index, char **directory,
                             GError **error)
{
    g_autoptr(TcSourceTexts) texts = tc_source_texts_new();
    TC_EACH (TcHotLoop, loop, loops)
        if (!locate(loop, index, texts, error))
            return NULL;
    TC_EACH (const TcHotLoop, outer, loops) {
        TC_EACH (const TcHotLoop, inner, loops) {
            if (outer == inner || !tc_hot_loops_share_end(outer, inner))
                continue;
            g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                        "%s and %s end on one statement; name only one of them", outer->name,
                        inner->name);
            return NULL;
        }
    }
    g_autoptr(GPtrArray) edits = tc_annotate_all(loops, TC_MARK_TO_KEEP);
    return tc_edits_patch(edits, texts, directory, error);
}
