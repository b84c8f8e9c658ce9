// Fills gaps between Wine and Windows, for .ci/wine only. It is built as bcryptprimitives.dll,
// which every Go program loads before it looks at its standard handles.
#include <windows.h>
#include <ntsecapi.h>

// Go takes its random numbers from here, and Wine 8.0 has no such function.
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }

// Windows connects the empty standard handles of a program on a pseudo-console to that console.
// Wine, up to 10.0 at least, leaves them empty.
static void connect_if_empty(DWORD which, const char *device) {
	if (GetStdHandle(which)) return;
	SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
	HANDLE console = CreateFileA(device, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0, NULL);
	if (console != INVALID_HANDLE_VALUE) SetStdHandle(which, console);
}

// Gio opens no window unless two calls succeed that Wine has only as failing stubs. The window
// then takes keys, but no mouse.
static void pretend(const char *name) {
	const BYTE return_true[] = {0xb8, 1, 0, 0, 0, 0xc3}; // mov eax, 1; ret
	WriteProcessMemory(GetCurrentProcess(), GetProcAddress(LoadLibraryA("user32"), name), return_true, sizeof return_true, NULL);
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
	if (reason == DLL_PROCESS_ATTACH) {
		connect_if_empty(STD_INPUT_HANDLE, "CONIN$");
		connect_if_empty(STD_OUTPUT_HANDLE, "CONOUT$");
		connect_if_empty(STD_ERROR_HANDLE, "CONOUT$");
		if (GetEnvironmentVariableA("DISPLAY", NULL, 0)) {
			pretend("RegisterTouchWindow");
			pretend("EnableMouseInPointer");
		}
	}
	return TRUE;
}
