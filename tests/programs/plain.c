/* ANNOTATE_SITE_BEGIN(only_in_a_comment) */
int main(void)
{
    return 0;
}
