<?xml version="1.0" encoding="UTF-8"?>
<version branch="Stable">${project.version}</version>
