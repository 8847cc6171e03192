"""LanguageTool's HTTP protocol, through which editors get advice."""
