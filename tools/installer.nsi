; The Windows installer. It installs for one user, so it needs no administrator.
; tools/downloads.py defines FOLDER, ICON, DOWNLOAD and VERSION.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
Name "Fitboard"
OutFile "${DOWNLOAD}"
InstallDir "$LOCALAPPDATA\Programs\Fitboard"

!define PROGRAM "$INSTDIR\Fitboard.exe"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Fitboard"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_WELCOMEPAGE_TEXT "This installs Fitboard ${VERSION} for you alone, and adds it to the Start menu.$\r$\n$\r$\nClick Install to start."

!include MUI2.nsh
!include Integration.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Removes only what was installed, so that a board saved in the folder is kept.
!macro RemoveProgram
  ${Do}
    ClearErrors
    Delete "${PROGRAM}"
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL "Fitboard is open. Close it, then click Retry." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
  Delete "$INSTDIR\fitboard-console.exe"
  Delete "$INSTDIR\fitboard.png"
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\licences"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  SetOutPath "$DOCUMENTS" ; the folder that the program starts in
  CreateShortcut "$SMPROGRAMS\Fitboard.lnk" "${PROGRAM}"

  WriteRegStr HKCU "${CLASSES}\.fitboard" "" "Fitboard.Board"
  WriteRegStr HKCU "${CLASSES}\Fitboard.Board" "" "Fitboard board"
  WriteRegStr HKCU "${CLASSES}\Fitboard.Board\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\Fitboard.Board\shell\open\command" "" '"${PROGRAM}" "%1"'
  ${NotifyShell_AssocChanged}

  WriteRegStr HKCU "${LISTING}" DisplayName "Fitboard"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM},0"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\Uninstall.exe"'
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Fitboard.lnk"
  DeleteRegKey HKCU "${CLASSES}\.fitboard"
  DeleteRegKey HKCU "${CLASSES}\Fitboard.Board"
  DeleteRegKey HKCU "${LISTING}"
  ${NotifyShell_AssocChanged}
SectionEnd
