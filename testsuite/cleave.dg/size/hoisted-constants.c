/* Each constant of the loop would take a saved register, which costs more than it saves. */
extern int next(void);
extern void report(int code, const char *text);
extern const char low[], high[];

void watch(void)
{
    for (int level; (level = next()) != 0;) {
        if (level == 3)
            report(level, low);
        else if (level == 7)
            report(2, high);
        else if (level > 20)
            next();
    }
}
