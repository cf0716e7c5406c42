#include "cli/picture/font.h"

enum { BASELINE = 6, SPACING = 2 };

/* Each letter is strokes of the pen, parted by spaces, and each stroke a run of points written as
 * the digits x and y. Small letters begin at y = 2. */
static const char *const STROKES[128] = {
    ['a'] = "12324346 441405163645",
    ['b'] = "0006 0312324345361605",
    ['c'] = "4332120305163645",
    ['d'] = "4046 4332120305163645",
    ['e'] = "044443321203051636",
    ['f'] = "30201116 0232",
    ['g'] = "42473818 4332120305163645",
    ['h'] = "0006 0312324346",
    ['i'] = "0206 0000",
    ['j'] = "121708 1010",
    ['k'] = "0006 3205 1436",
    ['l'] = "0006",
    ['m'] = "0206 0312223336 3342526366",
    ['n'] = "0206 0312324346",
    ['o'] = "123243453616050312",
    ['p'] = "0208 0312324345361605",
    ['q'] = "4248 4332120305163645",
    ['r'] = "0206 042232",
    ['s'] = "3212031424352606",
    ['t'] = "10152636 0232",
    ['u'] = "0205163645 4246",
    ['v'] = "022642",
    ['w'] = "0216335662",
    ['x'] = "0246 4206",
    ['y'] = "0226 42261808",
    ['z'] = "02420646",
    ['0'] = "103041453616050110",
    ['1'] = "011016",
    ['2'] = "01103041420646",
    ['3'] = "01103041423323 334445361605",
    ['4'] = "36300444",
    ['5'] = "400003334445361605",
    ['6'] = "30100105163645443303",
    ['7'] = "004016",
    ['8'] = "13020110304142331304051636454433",
    ['9'] = "16364541301001021343",
    ['-'] = "0424",
};

static const char *strokes_of(char letter) {
    const unsigned char code = (unsigned char)letter;
    return code < PF_COUNT(STROKES) && STROKES[code] ? STROKES[code] : "";
}

/* The next point of a letter. */
static const char *after(const char *point) {
    return point + (point[2] == ' ' ? 3 : 2);
}

static int advance_of(char letter) {
    int width = *strokes_of(letter) ? 0 : 1;
    for (const char *point = strokes_of(letter); *point; point = after(point))
        width = PF_MAX(width, point[0] - '0');
    return width + SPACING;
}

double pf_lettering_width(const char *text, double height) {
    int width = -SPACING;
    for (; *text; text++) width += advance_of(*text);
    return width * height / BASELINE;
}

static pf_point locate(const char *point, pf_point corner, double unit) {
    return (pf_point){corner.x + (point[0] - '0') * unit, corner.y + (point[1] - '0') * unit};
}

void pf_letter(pf_canvas *canvas, const char *text, pf_point centre, double height, pf_rgb colour) {
    const double unit = height / BASELINE;
    pf_point corner = {centre.x - pf_lettering_width(text, height) / 2, centre.y - height / 2};
    for (; *text; corner.x += advance_of(*text++) * unit)
        for (const char *point = strokes_of(*text); *point; point = after(point))
            if (point[2] >= '0')
                pf_stroke(canvas, locate(point, corner, unit), locate(point + 2, corner, unit),
                          0.4 * unit, colour);
}
