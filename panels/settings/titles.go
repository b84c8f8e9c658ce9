package settings

// SharedFlagsTitle is what users know Project.SharedFlags by, although those flags go to any agent.
const SharedFlagsTitle = "Default Claude CLI Flags"
