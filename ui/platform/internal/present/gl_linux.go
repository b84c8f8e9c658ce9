package present

// #cgo LDFLAGS: -lEGL
// #cgo CFLAGS: -DEGL_NO_X11
// #include <EGL/egl.h>
// #include <GLES3/gl3.h>
// #include <GLES2/gl2ext.h>
//
// // As Gio does, this finds OpenGL while the program runs.
// #define GL(name) ((__typeof__(&name))eglGetProcAddress(#name))
//
// static const char *driver_name(void) {
// 	const char *(*name)(EGLDisplay) = (void *)eglGetProcAddress("eglGetDisplayDriverName");
// 	return name ? name(eglGetCurrentDisplay()) : 0;
// }
//
// // OpenGL counts rows from the bottom, so one call would give them in the wrong order.
// static void read_rows(int x, int top, int width, int rows, char *to, size_t stride) {
// 	PFNGLREADPIXELSPROC read = GL(glReadPixels);
// 	for (int y = 0; y < rows; y++) read(x, top - y, width, 1, GL_BGRA_EXT, GL_UNSIGNED_BYTE, to + y * stride);
// }
//
// static void size_canvas(GLuint *framebuffer, GLuint *storage, int width, int height) {
// 	if (!*framebuffer) {
// 		GL(glGenFramebuffers)(1, framebuffer);
// 		GL(glGenRenderbuffers)(1, storage);
// 	}
// 	GL(glBindRenderbuffer)(GL_RENDERBUFFER, *storage);
// 	GL(glRenderbufferStorage)(GL_RENDERBUFFER, GL_SRGB8_ALPHA8, width, height);
// 	GLint bound; // Gio remembers what it has bound.
// 	GL(glGetIntegerv)(GL_FRAMEBUFFER_BINDING, &bound);
// 	GL(glBindFramebuffer)(GL_FRAMEBUFFER, *framebuffer);
// 	GL(glFramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, *storage);
// 	GL(glBindFramebuffer)(GL_FRAMEBUFFER, bound);
// }
import "C"

import (
	"image"
	"unsafe"

	"gioui.org/gpu"
)

// inSoftware reports whether the current context is of the Mesa driver that has no device.
func inSoftware() bool { return C.GoString(C.driver_name()) == "swrast" }

// A bitmap has four bytes a pixel, in the order that displays take: blue, green, red and one unused.
type bitmap struct {
	pixels []byte
	bounds image.Rectangle
}

// row is the part of row y that lies within area.
func (b bitmap) row(y int, area image.Rectangle) []byte {
	return b.pixels[4*((y-b.bounds.Min.Y)*b.bounds.Dx()+area.Min.X-b.bounds.Min.X):][:4*area.Dx()]
}

// A canvas is drawn on in place of Mesa's surface, which follows the window's size only if every frame is handed
// over through Mesa. It lasts as long as the current context.
type canvas struct {
	framebuffer, storage C.GLuint
	size                 image.Point
}

func (c *canvas) target(size image.Point) gpu.RenderTarget {
	if size != c.size {
		framebuffer, storage := c.framebuffer, c.storage
		C.size_canvas(&framebuffer, &storage, C.int(size.X), C.int(size.Y))
		*c = canvas{framebuffer, storage, size}
	}
	return gpu.OpenGLRenderTarget{V: uint(c.framebuffer)}
}

// read copies an area of the frame that was drawn last.
func (c *canvas) read(to bitmap, area image.Rectangle) {
	first := (*C.char)(unsafe.Pointer(&to.row(area.Min.Y, area)[0]))
	C.read_rows(C.int(area.Min.X), C.int(c.size.Y-1-area.Min.Y), C.int(area.Dx()), C.int(area.Dy()), first, C.size_t(4*to.bounds.Dx()))
}
