chrome.devtools.panels.create("toolsift", "icon.svg", "index.html#traces");
