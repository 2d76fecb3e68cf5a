"""From what the user asks for to a locked plan. Nothing here touches Docker."""
