/* Input and output statements. */
#include "lib/source/fortran/parser.h"

typedef struct {
    TcNode *call;
    gboolean is_read, is_transfer, is_inquiry;
} Transfer;

static TcNode *input_item(Parser *p)
{
    TcNode *loop = tcf_accept_implied_do(p, input_item, FALSE);
    return loop ? loop : tcf_address(p, tcf_variable(p), TC_NODE_WRITE_ONLY);
}

static TcNode *output_item(Parser *p)
{
    TcNode *loop = tcf_accept_implied_do(p, output_item, FALSE);
    if (loop)
        return loop;
    Argument item = tcf_argument(p);
    return tcf_pass(p, &item, TC_NODE_READ_ONLY);
}

/* Input need not give every member a value. */
static gboolean accept_namelist(Parser *p, const Transfer *transfer)
{
    Parser ahead = *p;
    const char *name = tcf_accept_name(&ahead);
    const Entity *group = name ? tcf_lookup(p->scope, name) : NULL;
    if (!group || !(group->attributes & IS_GROUP))
        return FALSE;
    guint start = p->at;
    tcf_seek(p, ahead.at);
    for (guint i = 0; i < group->members->len; i++) {
        Entity *member = group->members->pdata[i];
        tc_node_append(transfer->call, tcf_address(p, tcf_name_node(p, member, member->name, start),
                                                   transfer->is_read ? 0 : TC_NODE_READ_ONLY));
    }
    return TRUE;
}

static void read_specifier(Parser *p, const Transfer *transfer, const char *keyword)
{
    static const char *const jumps[] = {"err", "end", "eor", NULL};
    static const char *const results[] = {"iostat", "size", "newunit", NULL};
    static const char *const subjects[] = {"unit", "file", "id", NULL};
    TcNode *call = transfer->call;
    if (g_strv_contains(jumps, keyword)) {
        tcf_add_side_exit(p);
    } else if (g_strv_contains(results, keyword)) {
        tc_node_append(call, tcf_address(p, tcf_variable(p), TC_NODE_WRITE_ONLY));
    } else if (tcf_is(keyword, "iomsg") || (transfer->is_transfer && tcf_is(keyword, "id")) ||
               (transfer->is_inquiry && !g_strv_contains(subjects, keyword))) {
        tc_node_append(call, tcf_address(p, tcf_variable(p), 0));
    } else if (!tcf_accept(p, "*") && !accept_namelist(p, transfer)) {
        TcNode *value = tcf_expression(p);
        if (transfer->is_transfer && tcf_is(keyword, "unit") &&
            value->type.kind == TC_KIND_CHARACTER) {
            call->flags = (call->flags & ~(TC_NODE_INPUT | TC_NODE_OUTPUT)) | TC_NODE_STATELESS;
            value =
                tcf_address(p, value, transfer->is_read ? TC_NODE_READ_ONLY : TC_NODE_WRITE_ONLY);
        }
        if (value->kind != TC_CONSTANT)
            tc_node_append(call, value);
    }
}

static void read_control_list(Parser *p, const Transfer *transfer)
{
    const char *positional = "unit";
    do {
        const char *keyword = tcf_accept_keyword(p);
        read_specifier(p, transfer, keyword ? keyword : positional);
        positional = "fmt";
    } while (tcf_accept(p, ","));
    tcf_expect(p, ")");
}

TcNode *tcf_accept_io(Parser *p)
{
    static const char *const keywords[] = {"read",    "write", "print",  "inquire",
                                           "open",    "close", "rewind", "backspace",
                                           "endfile", "flush", "wait"};
    guint start = p->at, i = 0;
    while (i < G_N_ELEMENTS(keywords) && !tcf_accept(p, keywords[i]))
        i++;
    if (i == G_N_ELEMENTS(keywords))
        return NULL;
    gboolean is_print = tcf_is(keywords[i], "print");
    Transfer transfer = {.is_read = tcf_is(keywords[i], "read"),
                         .is_inquiry = tcf_is(keywords[i], "inquire")};
    transfer.is_transfer = transfer.is_read || is_print || tcf_is(keywords[i], "write");
    transfer.call = tcf_library_call(
        p, keywords[i], transfer.is_read || transfer.is_inquiry ? TC_NODE_INPUT : TC_NODE_OUTPUT,
        start);
    if (!is_print && tcf_accept(p, "("))
        read_control_list(p, &transfer);
    else
        read_specifier(p, &transfer, "fmt");
    tcf_accept(p, ",");
    if (tcf_peek(p)) {
        do
            tc_node_append(transfer.call, transfer.is_read ? input_item(p) : output_item(p));
        while (tcf_accept(p, ","));
    }
    return tcf_close(p, transfer.call, start);
}
