#include <X11/Xlib.h>
#include <X11/Xproto.h>

static XErrorHandler fatal;

// A program can exit between asking for the clipboard and the answer. Xlib would end Quay for that.
static int unless_requestor_left(Display *display, XErrorEvent *error) {
	Bool answering = error->request_code == X_SendEvent || error->request_code == X_ChangeProperty;
	return answering && error->error_code == BadWindow ? 0 : fatal(display, error);
}

// quay_refuse_selection turns down a request for the clipboard in a form that Gio lacks, and reports whether
// it did. Gio gives no answer, and the program that asked would wait for good.
Bool quay_refuse_selection(const XSelectionRequestEvent *request) {
	if (!fatal) {
		fatal = XSetErrorHandler(unless_requestor_left);
	}
	static const char *const answered[] = {"TARGETS", "UTF8_STRING", "text/plain;charset=utf-8", "GTK_TEXT_BUFFER_CONTENTS"};
	for (unsigned i = 0; i < sizeof answered / sizeof *answered; i++) {
		if (request->target == XInternAtom(request->display, answered[i], False)) {
			return False;
		}
	}
	XEvent refusal = {.xselection = {
		.type = SelectionNotify, .requestor = request->requestor, .selection = request->selection,
		.target = request->target, .property = None, .time = request->time,
	}};
	XSendEvent(request->display, request->requestor, False, NoEventMask, &refusal);
	return True;
}
