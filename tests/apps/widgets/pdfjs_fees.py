import sys

from reportlab.pdfgen.canvas import Canvas

document = Canvas(sys.argv[1])
document.acroForm.textfield(name="payer", tooltip="Payer", x=72, y=650)
for section in range(1, 31):
    document.drawString(72, 750, f"Section {section}: the fee is {section * 11} euros.")
    document.showPage()
document.save()
