/* Answers the kernel calls of lgpio and of a webcam's controls, from files in the folder $FAKE_KERNEL.
 *
 * revision: the Pi's model. gpiochipN: the chip's label. busyN: line N is taken. levels: a byte for each line.
 * lineN: a pipe for the line's edges. videoN: gets the controls that are set.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/gpio.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int line_of[4096];
static __u64 flags_of[64];

static int open_fake(const char *name, int line, int flags) {
    char path[512];
    snprintf(path, sizeof path, line < 0 ? "%s/%s" : "%s/%s%d", getenv("FAKE_KERNEL"), name, line);
    return syscall(SYS_openat, AT_FDCWD, path, flags, 0);
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if (!strncmp(path, "/dev/gpiochip", 13) || !strncmp(path, "/dev/video", 10)) return open_fake(path + 5, -1, flags);
    if (!strcmp(path, "/proc/device-tree/system/linux,revision")) return open_fake("revision", -1, flags);
    return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

/* Gives the line's level, after setting it if `wanted` is 0 or 1. */
static int level(int line, int wanted) {
    int file = open_fake("levels", -1, O_RDWR);
    char value = wanted;
    if (wanted < 0) pread(file, &value, 1, line);
    else pwrite(file, &value, 1, line);
    close(file);
    return value;
}

static int claim(struct gpio_v2_line_request *request) {
    int line = request->offsets[0], busy = open_fake("busy", line, O_RDONLY);
    if (busy >= 0) {
        close(busy);
        errno = EBUSY;
        return -1;
    }
    request->fd = open_fake("line", line, O_RDWR | O_CLOEXEC);
    line_of[request->fd] = line;
    flags_of[line] = request->config.flags;
    if (request->config.flags & GPIO_V2_LINE_FLAG_BIAS_PULL_UP) level(line, 1);
    return 0;
}

int ioctl(int file, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *given = va_arg(rest, void *);
    va_end(rest);
    struct gpiochip_info *chip = given;
    struct gpio_v2_line_info *info = given;
    struct gpio_v2_line_values *values = given;
    struct v4l2_control *control = given;
    switch ((unsigned)request) {
    case GPIO_GET_CHIPINFO_IOCTL:
        *chip = (struct gpiochip_info){.name = "gpiochip", .lines = 54};
        return pread(file, chip->label, sizeof chip->label - 1, 0) < 0 ? -1 : 0;
    case GPIO_V2_GET_LINEINFO_IOCTL:
        info->flags = flags_of[info->offset];
        return 0;
    case GPIO_V2_GET_LINE_IOCTL:
        return claim(given);
    case GPIO_V2_LINE_GET_VALUES_IOCTL:
        values->bits = level(line_of[file], -1);
        return 0;
    case GPIO_V2_LINE_SET_VALUES_IOCTL:
        level(line_of[file], values->bits & 1);
        return 0;
    case VIDIOC_S_CTRL:
        if (control->id != V4L2_CID_POWER_LINE_FREQUENCY) break;
        if (control->value == V4L2_CID_POWER_LINE_FREQUENCY_50HZ) dprintf(file, "50 Hz");
        if (control->value == V4L2_CID_POWER_LINE_FREQUENCY_60HZ) dprintf(file, "60 Hz");
        return 0;
    }
    return syscall(SYS_ioctl, file, request, given);
}
