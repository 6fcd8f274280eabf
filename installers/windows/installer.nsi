; The Windows installer. packing.py gives VERSION, FILES and OUTPUT.
; It installs for one user, so it needs no administrator. Settings, the cache and add-ons are in
; %LOCALAPPDATA%\storycut, which neither an upgrade nor the uninstaller touches.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
Name "Storycut"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Storycut"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Storycut"
!define EXTENSION "Software\Classes\.storycut"
!define PROJECT "Software\Classes\Storycut.Project"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!include MUI2.nsh
!include LogicLib.nsh
!include FileFunc.nsh
!define MUI_ICON "${FILES}\storycut.ico"
!define MUI_UNICON "${FILES}\storycut.ico"
!define MUI_LICENSEPAGE_BUTTON "Install"
!define MUI_LICENSEPAGE_TEXT_TOP "Storycut is free software."
!define MUI_LICENSEPAGE_TEXT_BOTTOM "It is installed for you alone, and needs no network."
!define MUI_FINISHPAGE_RUN "$INSTDIR\storycut-window.exe"
!insertmacro MUI_PAGE_LICENSE "${FILES}\licences\NOTICE.txt"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only what the installer wrote is named, so a project that was saved in this folder stays.
!macro RemoveProgram
    ${Do}
        Delete "$INSTDIR\runtime\python3??.dll"  ; which Windows refuses while Storycut runs
        ${IfNot} ${FileExists} "$INSTDIR\runtime\python3??.dll"
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Close Storycut first." /SD IDCANCEL IDCANCEL`
            Abort
        ${EndIf}
    ${Loop}
    RMDir /r "$INSTDIR\runtime"
    RMDir /r "$INSTDIR\licences"
    Delete "$INSTDIR\storycut.exe"
    Delete "$INSTDIR\storycut-window.exe"
    Delete "$INSTDIR\storycut.ico"
!macroend

Section
    ${If} ${FileExists} "$INSTDIR\uninstall-storycut.exe"
        !insertmacro RemoveProgram
    ${ElseIf} ${FileExists} "$INSTDIR\runtime"
    ${OrIf} ${FileExists} "$INSTDIR\licences"
        Abort "$INSTDIR holds another program."
    ${EndIf}
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall-storycut.exe"
    File /r "${FILES}\*"

    SetOutPath "$PROFILE"  ; the folder that the shortcut starts in
    CreateShortcut "$SMPROGRAMS\Storycut.lnk" "$INSTDIR\storycut-window.exe" "" "$INSTDIR\storycut.ico"
    WriteRegStr HKCU "${EXTENSION}" "" "Storycut.Project"
    WriteRegStr HKCU "${PROJECT}" "" "Storycut project"
    WriteRegStr HKCU "${PROJECT}\DefaultIcon" "" "$INSTDIR\storycut.ico"
    WriteRegStr HKCU "${PROJECT}\shell\open\command" "" '"$INSTDIR\storycut-window.exe" "%1"'
    ${RefreshShellIcons}

    WriteRegStr HKCU "${ENTRY}" DisplayName "Storycut"
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\storycut.ico"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall-storycut.exe"'
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\uninstall-storycut.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Storycut.lnk"
    DeleteRegKey HKCU "${EXTENSION}"
    DeleteRegKey HKCU "${PROJECT}"
    DeleteRegKey HKCU "${ENTRY}"
    ${RefreshShellIcons}
SectionEnd
