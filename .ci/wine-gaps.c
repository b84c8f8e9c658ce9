// Fills two gaps between Wine and Windows, for .ci/wine only. It is built as bcryptprimitives.dll,
// which every Go program loads before it looks at its standard handles.
#include <windows.h>
#include <ntsecapi.h>

// Go takes its random numbers from here, and Wine 8.0 has no such function.
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }

static void connect_if_empty(DWORD which, const char *device) {
	if (GetStdHandle(which)) return;
	SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
	HANDLE console = CreateFileA(device, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0, NULL);
	if (console != INVALID_HANDLE_VALUE) SetStdHandle(which, console);
}

// Windows connects the empty standard handles of a program on a pseudo-console to that console.
// Wine, up to 10.0 at least, leaves them empty.
BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
	if (reason == DLL_PROCESS_ATTACH) {
		connect_if_empty(STD_INPUT_HANDLE, "CONIN$");
		connect_if_empty(STD_OUTPUT_HANDLE, "CONOUT$");
		connect_if_empty(STD_ERROR_HANDLE, "CONOUT$");
	}
	return TRUE;
}
