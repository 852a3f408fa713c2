/* What memory.c calls in another file. */
double use_staged(void), use_table(int i), with_static(double x), remember(double x);

double staged;
double table[4];

double use_staged(void)
{
    return staged * staged;
}

double use_table(int i)
{
    return table[i];
}

double with_static(double x)
{
    static double buffer[8];
    for (int k = 0; k < 8; k++)
        buffer[k] = x + k;
    return buffer[0] * buffer[7];
}

double remember(double x)
{
    static double previous;
    double change = x - previous;
    previous = x;
    return change;
}
